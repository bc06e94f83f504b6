# One Redis server that flushes every write to disk. The cell is unavailable while Redis
# restarts. To use a managed Redis, leave out this file and storageclass.yaml, and change BOTHYD_REDIS in bothyd.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: redis
spec:
  serviceName: redis
  selector:
    matchLabels: {app: redis}
  template:
    metadata:
      labels: {app: redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7
          # Settings go through standard input, which keeps the password out of the process's arguments.
          command:
            - sh
            - -c
            - |
              exec redis-server - <<END
              dir /data
              appendonly yes
              appendfsync always
              maxmemory 2gb
              maxmemory-policy noeviction
              requirepass $REDISCLI_AUTH
              END
          env:
            - name: REDISCLI_AUTH
              valueFrom:
                secretKeyRef: {name: redis, key: password}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec: {command: [sh, -c, redis-cli ping | grep -q PONG]}
            periodSeconds: 2
          resources:
            # This is twice maxmemory, because Redis forks to rewrite its append-only file.
            requests: {cpu: 500m, memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: bothy-redis
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: redis
spec:
  selector: {app: redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: redis
spec:
  podSelector:
    matchLabels: {app: redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: bothyd}
      ports:
        - {port: redis}

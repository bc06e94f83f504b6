# Bind this service account to an IAM role that has the policy in ../aws/iam-policy.json.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: bothyd
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bothyd
spec:
  replicas: 2
  selector:
    matchLabels: {app: bothyd}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: bothyd}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "7420"}
    spec:
      serviceAccountName: bothyd
      # Otherwise Kubernetes would set BOTHYD_* variables for the Service below, the prefix of bothyd's own settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: bothyd}
      containers:
        - name: bothyd
          image: bothy
          args: [serve]
          envFrom:
            - configMapRef: {name: bothyd}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: redis, key: password}
            - name: BOTHYD_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          ports:
            - {name: http, containerPort: 7420}
          # If you set BOTHYD_TLS_CERT, add "scheme: HTTPS" to each of these three probes.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: "/readyz?reads", port: http} # A replica with a full disk still serves reads and revocations.
            periodSeconds: 2
            timeoutSeconds: 3
          lifecycle:
            # Give the load balancer time to stop sending requests before bothyd gets SIGTERM.
            preStop:
              exec: {command: [sleep, "10"]}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: bothy-data}
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: bothyd
spec:
  selector: {app: bothyd}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bothyd
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: bothyd}

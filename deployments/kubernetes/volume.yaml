# The shared filesystem, through the EFS CSI driver (3.0 or later for S3 Files).
apiVersion: v1
kind: PersistentVolume
metadata:
  name: bothy-data
spec:
  capacity: {storage: 1Ti} # Kubernetes requires a size, but the driver ignores it.
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ""
  claimRef: {namespace: bothy, name: bothy-data}
  mountOptions:
    - tls
    - iam
    # During an outage, a write waits for the filesystem instead of failing halfway.
    - hard
    # By default Linux remembers for up to a minute that a file did not exist,
    # which would hide a file that another replica has just written.
    - lookupcache=positive
    # Ask the server whether a folder has changed whenever a path goes through it.
    # Otherwise a replica may open a file that another has already replaced.
    - acdirmin=0
    - acdirmax=1
    # Never add nolock, local_lock or nocto: each replica must see the others' locks and writes.
  csi:
    driver: efs.csi.aws.com
    # The access point's user and group, and the owner of its folder, must be 10001.
    # For EFS, leave out "s3files:".
    volumeHandle: s3files:your-file-system-id::your-access-point-id
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bothy-data
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ""
  volumeName: bothy-data
  resources:
    requests: {storage: 1Ti}

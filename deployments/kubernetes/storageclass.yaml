# Redis's disk. A new EKS cluster has no default storage class, so a claim that names none stays Pending.
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: bothy-redis
# This needs the EBS CSI driver. With EKS Auto Mode, write ebs.csi.eks.amazonaws.com instead.
provisioner: ebs.csi.aws.com
parameters: {type: gp3, encrypted: "true"}
# A disk belongs to one zone, so it is made once the pod has a node.
volumeBindingMode: WaitForFirstConsumer
reclaimPolicy: Retain
allowVolumeExpansion: true

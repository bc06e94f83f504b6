# One cell on EKS. Fill in each value that starts with "your-". See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bothy
resources:
  - volume.yaml
  - storageclass.yaml
  - redis.yaml
  - bothyd.yaml
images:
  - {name: bothy, newName: your-registry/bothy, newTag: your-version}
configMapGenerator:
  - name: bothyd
    literals:
      - BOTHYD_PUBLIC_URL=https://your-host
      - BOTHYD_S3_BUCKET=your-bucket
      - AWS_REGION=your-region
      # By default bothyd runs a parser for each of the node's cores, and each parser may need 1 GiB.
      - BOTHYD_PARSERS=2

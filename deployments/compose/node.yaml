# One bothyd process, with all of its data in one volume. See docs/deployment.md.
name: bothy

services:
  bothyd:
    build: {context: ../.., dockerfile: deployments/Dockerfile}
    environment:
      BOTHYD_PUBLIC_URL: ${BOTHYD_PUBLIC_URL:-}
    ports: ["127.0.0.1:7420:7420"]
    volumes: ["data:/data"]
    restart: unless-stopped
    stop_grace_period: 40s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:

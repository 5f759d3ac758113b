apiVersion: 1
providers:
  - name: walpress
    type: file
    options: {path: /etc/grafana/dashboards}

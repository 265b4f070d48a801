# One long search on eight pods. The image holds rook, and your project at /app, which its user may
# write to. docs/ci.md has the commands.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: rook-reports
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rook-search
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  # A finding is a result, and is not tried again. Any other failure gets one more try.
  backoffLimitPerIndex: 1
  podFailurePolicy:
    rules:
      - action: FailIndex
        onExitCodes: {containerName: rook, operator: In, values: [1]}
      - action: Ignore
        onPodConditions:
          - {type: DisruptionTarget, status: "True"}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: rook
          image: your-project-with-rook
          workingDir: /app
          env:
            - {name: SHARDS, value: "8"} # As `completions`.
            - {name: SEQUENCES, value: "2000000"}
            - {name: REPORTS, value: /reports}
          # The index counts from 0, and shards from 1. The pod is the sandbox.
          command:
            - sh
            - -c
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              exec rook run . --ci --sandbox none --shard "$shard/$SHARDS" \
                --sequences "$SEQUENCES" --seconds 3000 --report-dir "$REPORTS/shard-$shard"
          resources:
            requests: {cpu: "2", memory: 1Gi}
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: rook-reports}
---
# Its exit code is the verdict. It starts suspended: resume it when rook-search has ended.
apiVersion: batch/v1
kind: Job
metadata:
  name: rook-merge
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: rook
          image: your-project-with-rook
          env:
            - {name: REPORTS, value: /reports}
          command:
            - sh
            - -c
            - exec rook report merge "$REPORTS" --report-dir "$REPORTS/merged"
          volumeMounts:
            - {name: reports, mountPath: /reports}
      volumes:
        - name: reports
          persistentVolumeClaim: {claimName: rook-reports}

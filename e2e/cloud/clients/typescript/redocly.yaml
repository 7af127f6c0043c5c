extends: [recommended-strict]
telemetry: 'off'
rules:
  info-license: 'off' # the spec names no licence of its own

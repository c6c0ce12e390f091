repo:
  namespace: cafetto
  api: v2.0

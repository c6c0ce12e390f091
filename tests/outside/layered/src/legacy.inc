      LEGACY = MA RK
     &  [K]

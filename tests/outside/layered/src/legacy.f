C     Fixed form, with the coindexed object in an INCLUDE file.
      INTEGER FUNCTION LEGACY(K)                                        00000010
      USE MARKS
      INTEGER, INTENT(IN) :: K
      INCLUDE 'legacy.inc'
      END

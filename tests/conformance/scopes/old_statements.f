! ENTRY, statement functions, shared DO labels, arithmetic IF and
! Hollerith formats, beside coindexed objects.
! flags: -w
      SUBROUTINE FIRST(A, N, M)
      USE CHECKS
      DIMENSION A(N,*)[M,0:*]
      CHARACTER*12 LINE
      F(I) = A(I,1)[1,0] + 1
      K = 0
      DO 10, J = 1, 2
      DO 10 I = 1, INT(A(1,1)[1,0]) + SUM(INT(A(2:3,1)[1,0]))
      IF (I .EQ. 2) GOTO 10
   10 K = K + INT(A(I,J)[1,0])
      CALL CHECK(K .EQ. 6, 'a shared label')
      DO 20 WHILE (SUM(A(:,1)[1,0]) .LT. K)
      K = K - 1
   20 CONTINUE
      IF (A(1,1)[1,0] - K + 2) 30, 40, 30
   30 CALL CHECK(.FALSE., 'an arithmetic IF')
   40 WRITE (LINE, 50) F(1)
   50 FORMAT (5HDON'T, F5.1)
      CALL CHECK(LINE .EQ. 'DON''T  2.0', 'a statement function')
      RETURN
      ENTRY SECOND(A, N, M)
      CALL CHECK(UCOBOUND(A, 1) .EQ. 2, 'the cobounds at an ENTRY')
      END

      PROGRAM OLD
      USE CHECKS
      INTERFACE
        SUBROUTINE FIRST(A, N, M)
        DIMENSION A(N,*)[M,0:*]
        END
        SUBROUTINE SECOND(A, N, M)
        DIMENSION A(N,*)[M,0:*]
        END
      END INTERFACE
      REAL X(3,2)[*]
      DATA X/6*1.0/
      CALL FIRST(X, 3, 1)
      CALL SECOND(X, 3, 2)
      CALL PASS
      END

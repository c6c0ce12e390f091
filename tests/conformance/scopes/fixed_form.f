! Fixed form, with implicit typing, blanks that mean nothing, and
! statements that fill their lines.
      PROGRAM FIXED
      USE CHECKS
      DIMENSION IA(4)
      CODIMENSION IA[*], X[2,*]
      CHARACTER*6 WORD[*]
      ME = THIS_ IMAGE()
      NEXT = RIGHT_IMAGE()
      DO 10 I = 1, 4
      IA(I) = 10*ME + I
   10 CONTINUE
      X = ME
      WORD = 'A[1]
     &'
      SYNCALL
      K = 0
      DO 20 I = 1, 4
C     A comment between the lines of a statement.
        K = K + I A(I)
*     Another.
     1    [NE XT]
   20 CONTINUE
      CALL CHECK(K .EQ. 40*NEXT + 10, 'a continued coindexed object')
      IF (IA(1)[NEXT]+IA(2)[NEXT]+IA(3)[NEXT].NE.30*NEXT+6) GO TO 30    SEQ00010
      CALL CHECK(X[1,1] .EQ. 1.0, 'an implicitly typed coarray')
      CALL CHECK(WORD[NEXT] .EQ. 'A[1]', 'brackets in a string')
      S Y N C   A L L
      CALL PASS
      STOP
   30 CALL CHECK(.FALSE., 'a full line')
      END

/* The token window of Proxychain version 2, under one np.

   Stands for SpendableChain (the user agent), and LiveChain and LateMarks (the proxy).

   Whatever was sent may arrive at any later time, any number of times, or never. Two threads of the
   proxy check answers at once. The tokens are genuine: version2.maude has the forged ones. */

#ifdef LARGE
#define LENGTH 8
#define WINDOW 4
#else
#define LENGTH 6
#define WINDOW 3    /* 1024 in the product; what matters is that the ring of marks wraps */
#endif

#define BIT(i) (1 << (i))
#define HAS(set, i) ((set) & BIT(i))
#define RING(i) ((i) % WINDOW)

short challenges, answers;      /* the indexes that the network has seen */
byte c = LENGTH, marks;         /* the proxy */
bool locked;
byte next;                      /* the user agent */
short accepted, timedOut;       /* only the goals read these */
byte sent;

/* The goals. */
bool acceptedTwice;
bool refusedInWindow;  /* an unused index within the window of c is refused, and not for its age */
bool collided;         /* the user agent gives two of its first WINDOW requests the same index */
bool chainSpent;       /* every index is accepted, and one of them late */
bool someLate;

inline pick(i, set) {
  i = 1;
  do
  :: i < LENGTH -> i++
  :: HAS(set, i) -> break
  od
}

inline send(index) {
  collided = collided || (sent < WINDOW && HAS(answers, index));
  sent = (sent < WINDOW -> sent + 1 : sent);
  answers = answers | BIT(index);
  next = index - 1
}

active proctype UserAgent() {
  byte i;
  do
  :: atomic { next >= 1 -> send(next) }    /* with no challenge */
  :: atomic {
       challenges -> pick(i, challenges);
       if
#ifndef ALWAYS_I    /* as in version 1 */
       :: next >= 1 && next <= i && next > i - WINDOW -> send(next)
#endif
       :: else -> send(i)
       fi;
       i = 0
     }
  od
}

active [2] proctype Proxy() {
  byte i, skipped;
  bool inTurn, late;
  do
  :: atomic { !locked && c >= 1 -> challenges = challenges | BIT(c) }
  :: atomic {    /* 4 s pass with no new mark */
       !locked && marks -> marks = 0;
       timedOut = (BIT(LENGTH + 1) - BIT(c + 1)) & ~accepted
     }
  :: atomic {
       !locked && answers -> pick(i, answers);
#ifndef NO_LOCK
       locked = true;
#endif
       inTurn = i <= c && i > c - WINDOW;
#ifdef UNBOUNDED_MARKS
       late = i > c && HAS(marks, RING(i));
#else
       late = i > c && i - c <= WINDOW && HAS(marks, RING(i));
#endif
       refusedInWindow = refusedInWindow || (!inTurn && !late && !HAS(accepted | timedOut, i)
         && i > c - WINDOW && i <= c + WINDOW)
     }
     atomic {
       if
       :: inTurn ->
#ifndef STALE_RING
          marks = marks & ~BIT(RING(i));
#endif
#ifndef NO_MARKS
          for (skipped : i + 1 .. c) { marks = marks | BIT(RING(skipped)) }
#endif
          c = i - 1
       :: late ->
#ifndef KEEPS_MARK
          marks = marks & ~BIT(RING(i));
#endif
          someLate = true
       :: else -> i = 0
       fi;
       acceptedTwice = acceptedTwice || HAS(accepted, i);
       accepted = (i -> accepted | BIT(i) : accepted);
       chainSpent = someLate && accepted == BIT(LENGTH + 1) - 2;
       i = 0; skipped = 0; inTurn = false; late = false; locked = false
     }
  od
}

#include "goal.pml"

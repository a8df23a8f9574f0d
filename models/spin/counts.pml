/* Leased Digest's table of nonce counts.

   Stands for Nonces.use. Right responses arrive in any order and any number of times, at two
   threads, for nonces that share one slot. */

#define NONCES 2
#define COUNTS 4
#define WINDOW 2    /* 16 in the product */

#define BIT(i) (1 << (i))

typedef Slot { byte serial, highest, seen }

Slot slot;
byte accepted[NONCES + 1];  /* only the goals read this */

/* The goals. */
bool acceptedTwice;
bool acceptedOutOfOrder;

#define SAME(a, b) (a.serial == b.serial && a.highest == b.highest && a.seen == b.seen)

inline set(it, aSerial, aHighest, aSeen) {
  it.seen = (aSeen) & (BIT(WINDOW) - 1);
  it.serial = aSerial;
  it.highest = aHighest
}

active [2] proctype Proxy() {
  byte serial, count;
  Slot read, updated;
  do
  :: atomic {
       select (serial : 1 .. NONCES);
       select (count : 1 .. COUNTS);
       set(read, slot.serial, slot.highest, slot.seen);
       if
#ifdef EVICTS_NEWER
       :: read.serial != serial -> set(updated, serial, count, 1)
#else
       :: read.serial < serial -> set(updated, serial, count, 1)
#endif
       :: read.serial == serial && count > read.highest ->
          set(updated, serial, count, read.seen << (count - read.highest) | 1)
       :: read.serial == serial && count <= read.highest && read.highest - count < WINDOW ->
          set(updated, serial, read.highest, read.seen | BIT(read.highest - count))
       :: else -> set(updated, read.serial, read.highest, read.seen)
       fi
     }
     atomic {    /* compare and set; the thread that loses starts again */
       if
#ifdef PLAIN_WRITE
       :: !SAME(updated, read) ->
#else
       :: !SAME(updated, read) && SAME(slot, read) ->
#endif
          set(slot, updated.serial, updated.highest, updated.seen);
          acceptedTwice = acceptedTwice || (accepted[serial] & BIT(count));
          acceptedOutOfOrder = acceptedOutOfOrder || count < updated.highest;
          accepted[serial] = accepted[serial] | BIT(count)
       :: else
       fi;
       serial = 0; count = 0; set(read, 0, 0, 0); set(updated, 0, 0, 0)
     }
  od
}

#include "goal.pml"

/* Lease rotation, with two servers and an outage.

   Stands for LeaseStore and ChangeFeed (the servers), and LeaseRotation, Leases, Prefetcher and
   DigestClaim (the proxy).

   One user is cached, and there is no backup file. A lease lasts 8 ticks and a nonce 1. The clocks
   agree, and the prefetcher may be as slow as it likes. */

#ifdef LARGE
#define END 16
#else
#define END 10
#endif
#define LIFETIME 8
#define NONCE_LIFETIME 1
#define MOST 5

#define BIT(i) (1 << (i))
#define HAS(set, i) ((set) & BIT(i))
#define UNEXPIRED(lease) ((lease) && expiry[lease] > now)

/* The database. Leases count from 1, and 0 is none. */
byte now, last;
byte expiry[MOST + 1];
#define NEEDS_NEXT (expiry[last] <= now + LIFETIME / 2)

/* The proxy. */
byte current, next, previous, rotated;
bool outage;
byte states;                /* the leases that the user has states of */
byte asked;                 /* those that the prefetcher's fetch asks for */
byte nonce, nonceMade;      /* the lease of a challenge that is not answered yet */
bool hurried;               /* current took over for want of time; only the goals read this */

#define WANTED ((BIT(current) | BIT(next)) & ~BIT(0))
#define FRESH (now - nonceMade <= NONCE_LIFETIME)
#define KNOWN(lease) (lease == current || lease == next || lease == previous)

/* The goals. */
bool drawnTwice;       /* a lease is drawn while another has over half of its life left */
bool expiredAccepted;  /* a response is accepted under a lease that has ended */
bool nonceLost;        /* a fresh nonce of a live lease is not recognised */
bool userLacks;        /* a lease takes over in good time, and the user lacks its states */
bool servedAcross;     /* a challenge from before a rotation is answered after it */

inline rotate() { previous = current; current = next; next = 0; rotated = now }

inline publish() {
#ifdef DROPS_PREVIOUS
  previous = 0;
#endif
  previous = (UNEXPIRED(previous) && now - rotated <= NONCE_LIFETIME -> previous : 0);
  rotated = (previous -> rotated : 0)
}

active [2] proctype Server() {
  do
  :: NEEDS_NEXT && last < MOST;
     atomic {    /* under the lock on the proxy's row */
       if
#ifdef NO_SECOND_LOOK
       :: last < MOST ->
#else
       :: NEEDS_NEXT && last < MOST ->
#endif
          drawnTwice = drawnTwice || !NEEDS_NEXT;
          last++; expiry[last] = now + LIFETIME
       :: else
       fi
     }
  od
}

active proctype Proxy() {
  do
  :: atomic { now < END -> now++ }
  :: atomic { outage = !outage }
  :: atomic { !outage && UNEXPIRED(last) ->    /* a LeaseOffer */
       if
       :: !UNEXPIRED(current) -> current = last; next = 0; hurried = true
       :: else -> next = (last == current -> 0 : last)
       fi;
       publish()
     }
  :: atomic {    /* a tick of the event loop */
       if
       :: next && expiry[current] <= now + (outage -> 0 : 1) -> rotate(); hurried = true
       :: else
       fi;
       publish()
     }

  /* A pass of the prefetcher: it asks, and later the grant comes or the fetch fails. */
  :: atomic { !asked && !outage -> asked = WANTED }
  :: atomic { asked ->
       if
       :: !outage -> states = states | asked
#ifndef IGNORES_FAILURE
       :: asked = 0
#else
       :: skip
#endif
       fi;
       states = states & (WANTED | BIT(previous));
       if :: next && HAS(asked, next) -> rotate(); hurried = false; publish() :: else fi;
       asked = 0
     }

  /* A challenge, and its answer. */
  :: atomic { UNEXPIRED(current) ->
       nonce = current; nonceMade = now;
       userLacks = userLacks || (!hurried && !HAS(states, current))
     }
  :: atomic { nonce ->
       if
       :: !FRESH
#ifdef IGNORES_EXPIRY
       :: FRESH && KNOWN(nonce) && HAS(states, nonce) ->
#else
       :: FRESH && KNOWN(nonce) && HAS(states, nonce) && UNEXPIRED(nonce) ->
#endif
          expiredAccepted = expiredAccepted || expiry[nonce] <= now;
          servedAcross = servedAcross || nonce == previous
       :: else -> nonceLost = nonceLost || (UNEXPIRED(nonce) && !KNOWN(nonce))
       fi;
       nonce = 0; nonceMade = 0
     }
  od
}

#include "goal.pml"

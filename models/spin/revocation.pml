/* A revocation against a grant in flight, a preload and a reconnection.

   Stands for ChangeFeed (the server), and Link, OpenQueries, RemoteSource, HomeUsers,
   CredentialCache and Decision (the proxy).

   There is one account, and every entry of the log gives it a new secret. So a secret is named by
   its position in the log, and is revoked for a proxy whose cursor is beyond it. */

#ifdef LARGE
#define CHANGES 3
#define DROPS 2
#else
#define CHANGES 2
#define DROPS 1
#endif

#define NONE 255

mtype = { Revoked, RevokedAll, Ready, Grant, Preloaded };
chan toProxy = [3] of { mtype, byte };

/* The server. */
byte head;                  /* the log's end, and the secret in the database */
byte fed = NONE;            /* the feed's cursor, or NONE with no connection */
bool feedReady;
bool queried, preloadAsked;
byte forQuery = NONE, forPreload = NONE;    /* read from the database, and not yet sent */

/* The proxy. */
byte cursor = NONE;
bool up;
byte cached = NONE;
bool inFlight, sent, overtaken;
bool streaming, changedInStream;
bool waiting;               /* a request waits for the flight */
byte heardOnArrival;        /* only the goals read these */
byte drops;

/* The goals. */
bool revokedAccepted;  /* a request that came after the revocation was heard is accepted */
bool servedAgain;      /* the last secret is accepted after a reconnection */

#define HEARD (cursor == NONE -> 0 : cursor)

inline accept(secret, heard) {
  revokedAccepted = revokedAccepted || secret < heard;
  servedAgain = servedAgain || (secret == CHANGES && drops == DROPS)
}

active proctype Server() {
  do
  :: atomic { head < CHANGES -> head++ }
  :: atomic {    /* a Greeting */
       fed == NONE ->
#ifdef NO_CATCH_UP
       fed = head
#else
       fed = (cursor == NONE -> head : cursor)
#endif
     }
  :: atomic { fed < head && nfull(toProxy) -> fed++; toProxy!Revoked, fed }
  :: atomic { fed < head && nfull(toProxy) -> fed = head; toProxy!RevokedAll, fed }
     /* The log may have grown since the feed read it, so Ready can come at any cursor. */
  :: atomic { fed != NONE && !feedReady && nfull(toProxy) -> feedReady = true; toProxy!Ready, fed }

     /* Grants are in no order with revocations. */
#ifdef OLDER_COPY
  :: atomic { queried && head > 0 -> queried = false; forQuery = head - 1 }
#endif
  :: atomic { queried -> queried = false; forQuery = head }
  :: atomic { preloadAsked -> preloadAsked = false; forPreload = head }
  :: atomic { forQuery != NONE && nfull(toProxy) -> toProxy!Grant, forQuery; forQuery = NONE }
  :: atomic {
       forPreload != NONE && nfull(toProxy) -> toProxy!Preloaded, forPreload; forPreload = NONE
     }
  od
}

active proctype EventLoop() {
  byte n;
  do
  :: atomic { up && inFlight && !sent -> sent = true; queried = true }
  :: atomic { up && !streaming -> streaming = true; changedInStream = false; preloadAsked = true }
  :: atomic { toProxy?Ready, n -> cursor = n; up = true; n = 0 }
  :: atomic {
       if :: toProxy?Revoked, n :: toProxy?RevokedAll, n fi;
       cursor = n; cached = NONE; n = 0;
#ifndef TRUSTS_FLIGHT
       overtaken = inFlight;
#endif
#ifndef TRUSTS_PRELOAD
       changedInStream = streaming    /* after RevokedAll the stream's id is retired instead */
#endif
     }
  :: atomic {
       toProxy?Grant, n;
       if
       :: overtaken -> inFlight = waiting    /* its waiters fetch again */
       :: else -> inFlight = false; cached = n;
          if :: waiting -> accept(n, heardOnArrival); waiting = false; heardOnArrival = 0 :: else fi
       fi;
       sent = false; overtaken = false; n = 0
     }
  :: atomic {
       toProxy?Preloaded, n;
       cached = (changedInStream -> cached : n);
       streaming = false; changedInStream = false; n = 0
     }
  :: atomic {    /* The connection ends. An open query goes again on the next, to any server. */
       fed != NONE && drops < DROPS -> drops++;
       do :: toProxy?_, _ :: empty(toProxy) -> break od;
       fed = NONE; feedReady = false; queried = false; preloadAsked = false;
       forQuery = NONE; forPreload = NONE;
       up = false; sent = false; streaming = false; changedInStream = false
     }
  od
}

active proctype Worker() {
  do
  :: atomic { cached != NONE -> accept(cached, HEARD) }
  :: atomic { !waiting -> waiting = true; heardOnArrival = HEARD; inFlight = true }
  :: atomic { !inFlight -> inFlight = true }         /* a prefetch */
  :: atomic { cached != NONE -> cached = NONE }      /* an eviction */
  od
}

#include "goal.pml"

/* A revocation against a backup file: its use, its replacement, a restart and a restored database.

   Stands for BackupJob and ChangeLog (the server), and RemoteSource, BackupSource, Revocations and
   CredentialCache (the proxy).

   There is one account, and every change gives it a new secret. Positions in the log follow the
   clock, so one number names a time, a position and the secret that was set there. Any fetch may
   fail and turn to the file. Live grants are in revocation.pml. */

#ifdef LARGE
#define CHANGES 3
#else
#define CHANGES 2
#endif

#define NONE 255
#define BIT(i) (1 << (i))
#define MAX(a, b) ((a) > (b) -> (a) : (b))

typedef File { byte cursor, created, secret }
typedef List {
  byte floor, cursor, voidUntil;
  byte named;     /* the cursor at which the account was last revoked */
  byte revoked    /* the secrets whose end was heard; only the goals read this */
}

/* The server. */
byte now = 1, head, changes;
byte log = BIT(0);          /* the positions that the log has */
bool restored, writing, written;
File files[2];              /* the one that the proxy starts with, and one made at any time */

/* The proxy. */
bit onDisk, open;
List list, saved;
byte cached = NONE;
bool inFlight, overtaken, restarted;
byte reading = NONE;        /* the file that the disk thread has in hand */
byte fromFile = NONE;       /* the secret that it has read */
byte swapTo = NONE;
bool adopting;
byte halfApplied = NONE, ending;  /* a revocation that has taken the first of its two steps */
bool forAll;
byte everRevoked;           /* list.revoked, as if no crash could lose any of it */

/* The goals. */
bool revokedAccepted;  /* after the revocation was heard, and saved if a crash came between */
bool unsavedAccepted;  /* after it was heard, saved or not */
bool newFileServes;    /* a changed secret is accepted from the new file, after a restart */

#define COVERS(f) (files[f].cursor >= list.floor && files[f].created > list.voidUntil)
#ifdef IGNORES_LIST
#define ALLOWS(f) COVERS(f)
#else
#define ALLOWS(f) (COVERS(f) && list.named <= files[f].cursor)
#endif

inline copy(to, from) {
  to.floor = from.floor; to.cursor = from.cursor; to.voidUntil = from.voidUntil;
  to.named = from.named; to.revoked = from.revoked
}

inline adopt() {
#ifndef NO_FLOOR
  list.floor = MAX(list.floor, files[open].cursor);
#endif
  list.named = (list.named <= files[open].cursor -> 0 : list.named)
}

inline revokeInBackup() {
  if
  :: forAll ->
     list.voidUntil = MAX(list.voidUntil, files[open].created);
#ifndef IGNORES_RESTORE
     list.voidUntil = (halfApplied < list.cursor -> now : list.voidUntil);
#endif
     list.floor = halfApplied; list.named = 0
  :: else -> list.named = (halfApplied > list.floor -> halfApplied : list.named)
  fi;
  list.cursor = halfApplied
}

inline revokeInCache() { cached = NONE; overtaken = inFlight }

#ifdef CACHE_FIRST
#define FIRST_STEP revokeInCache()
#define SECOND_STEP revokeInBackup()
#else
#define FIRST_STEP revokeInBackup()
#define SECOND_STEP revokeInCache()
#endif

init {
  byte n;
  files[0].created = now;
  do
  /* The server. The database may be restored once, to where it began. */
  :: atomic { changes < CHANGES -> changes++; now++; head = now; log = log | BIT(head) }
  :: atomic { !restored && !writing && head -> restored = true; head = 0; log = BIT(0) }
  :: atomic { !writing && !written ->
       writing = true; now++; files[1].created = now; files[1].cursor = head; files[1].secret = head
     }
  :: atomic { writing ->
       writing = false; written = true;
#ifdef CURSOR_LAST
       files[1].cursor = head
#else
       files[1].secret = head
#endif
     }
  :: atomic { written -> onDisk = 1 - onDisk }    /* the newer file, or the older one again */

  /* The event loop hears Revoked or RevokedAll, up to any position. */
  :: atomic { halfApplied == NONE && (log & BIT(list.cursor)) && list.cursor < head ->
       select (n : list.cursor + 1 .. head);
       halfApplied = (log & BIT(n) -> n : head); ending = BIT(halfApplied) - 1; n = 0;
       if :: forAll = true :: skip fi;
       FIRST_STEP
     }
  :: atomic { halfApplied == NONE && !(log & BIT(list.cursor)) ->    /* a restore lost its cursor */
       halfApplied = head; ending = (BIT(now + 1) - 1) & ~BIT(head); forAll = true;
       list.revoked = list.revoked & ending; everRevoked = everRevoked & ending;  /* it is back */
       FIRST_STEP
     }
  :: atomic { halfApplied != NONE ->
       SECOND_STEP;
       list.revoked = ending; everRevoked = ending; halfApplied = NONE; ending = 0; forAll = false
     }

  /* A worker and the disk thread. */
  :: atomic { cached != NONE ->
       revokedAccepted = revokedAccepted || (halfApplied == NONE && list.revoked & BIT(cached));
       unsavedAccepted = unsavedAccepted || (halfApplied == NONE && everRevoked & BIT(cached));
       newFileServes = newFileServes || (restarted && cached && list.revoked)
     }
  :: atomic { !inFlight -> inFlight = true; reading = open }
  :: atomic { reading != NONE ->
       if
       :: ALLOWS(reading) -> fromFile = files[reading].secret
       :: else -> inFlight = false; overtaken = false
       fi;
       reading = NONE
     }
  :: atomic { fromFile != NONE ->
       cached = (overtaken -> cached : fromFile);
       inFlight = false; overtaken = false; fromFile = NONE
     }
  :: atomic { copy(saved, list) }

  /* The thread that watches the file takes three steps. */
  :: atomic { swapTo == NONE && !adopting && onDisk != open && COVERS(onDisk) -> swapTo = onDisk }
  :: atomic { swapTo != NONE -> open = swapTo; swapTo = NONE; adopting = true }
  :: atomic { adopting -> adopt(); adopting = false }

  /* A restart, which is a crash unless the list has just been saved. */
  :: atomic { !restarted ->
       restarted = true; cached = NONE; inFlight = false; overtaken = false; reading = NONE;
       fromFile = NONE; swapTo = NONE; adopting = false; halfApplied = NONE; ending = 0;
       forAll = false; open = onDisk; copy(list, saved);
       if :: COVERS(open) -> adopt() :: else fi;
       list.cursor = MAX(list.cursor, list.floor);
       copy(saved, list)
     }
  od
}

#include "goal.pml"

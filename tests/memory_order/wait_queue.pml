/* node/wait_queue.hpp under C++'s memory model, for Spin. A lost wake-up is an invalid end state.

   Both atoms only grow, so a value is its own place in the modification order. A load may return
   anything from the newest value that its thread knows to the newest of all. Sequentially
   consistent operations also publish to a common view and learn from it: a fence for all atoms, and
   an access for its own alone. */

#define SLEEPERS 2
#define WAKERS 2
#define ARMED 1

byte posts, word;               /* the condition's counter, and the queue */
byte common_posts, common_word;
bool asleep[SLEEPERS];

inline join(known, common) {
  if :: known < common -> known = common :: else -> common = known fi
}

inline load(atom, known) {
  atomic { do :: known < atom -> known++ :: break od }
}

inline fence() {
  atomic { join(known_posts, common_posts); join(known_word, common_word) }
}

active [SLEEPERS] proctype sleeper() {
  byte known_posts, known_word, ticket;
  do
  :: atomic { word = word | ARMED; ticket = word; known_word = word };
#ifndef NO_SLEEPERS_FENCE
     fence();
#endif
     load(posts, known_posts);
     if :: known_posts == WAKERS -> break :: else fi;
     asleep[_pid] = (word == ticket);  /* the kernel compares with the newest value */
     !asleep[_pid]
  od
}

active [WAKERS] proctype waker() {
  byte known_posts, known_word, index;
  if
  :: atomic { posts++; known_posts = posts };  /* a release, and wake() */
#ifndef NO_WAKERS_FENCE
     fence()
#endif
  :: atomic { posts++; known_posts = posts; common_posts = posts }  /* a seq_cst write */
  fi;
  atomic { join(known_word, common_word); load(word, known_word) };
  if
  :: known_word & ARMED ->
     if
     :: atomic { word == known_word -> word++; common_word = word };
        atomic { for (index : 0 .. SLEEPERS - 1) { asleep[index] = false } }
     :: else
     fi
  :: else
  fi
}

// The C interface of libcafetto. docs/c-interface.md explains its conventions.
#ifndef CAFETTO_H
#define CAFETTO_H

// NOLINTBEGIN(modernize-*): this is C
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// ==== Types

enum {
  CAFETTO_STAT_LOCKED = 1,
  CAFETTO_STAT_LOCKED_OTHER_IMAGE = 2,
  CAFETTO_STAT_UNLOCKED = 3,
  CAFETTO_STAT_NO_MEMORY = 5014,
  CAFETTO_STAT_STOPPED_IMAGE = 6000,
  CAFETTO_STAT_FAILED_IMAGE = 6001,
  CAFETTO_STAT_UNLOCKED_FAILED_IMAGE = 6002,
  CAFETTO_STAT_OTHER = 6100,
  CAFETTO_FAULT = -1  // a mistake in the program, which ends the job even with STAT=
};

enum {
  CAFETTO_MAX_DIMS = 15,
  CAFETTO_MESSAGE_LENGTH = 256,
  CAFETTO_EVENT_BYTES = 128,  // events and locks start as zeros
  CAFETTO_LOCK_BYTES = 8
};

// A kind is the size of an integer, a logical, a character or one real part, but 10 for x87 reals.
enum {
  CAFETTO_INTEGER,
  CAFETTO_LOGICAL,
  CAFETTO_REAL,
  CAFETTO_COMPLEX,
  CAFETTO_CHARACTER,
  CAFETTO_OPAQUE
};

typedef void* cafetto_team;

#ifndef CAFETTO_IMPLEMENTATION  // the library has these three with members of its own

// A CFI_cdesc_t of ISO_Fortran_binding.h, as far as all compilers lay it out alike.
typedef struct {
  void* data;
  size_t element_bytes;
  int version;
  int8_t ndims;
  int8_t compilers_codes[3];  // the library reads neither these, the version nor lower bounds
  struct {
    ptrdiff_t lower_bound;
    ptrdiff_t extent;
    ptrdiff_t stride;  // in bytes
  } dims[CAFETTO_MAX_DIMS];
} cafetto_array;

// A coarray on a selected image.
typedef struct {
  int64_t state[96];
} cafetto_place;

// The current team, for clients that load and store by themselves. An image of index i may be
// reached so if i - 1 < image_count and coarray_bases[i - 1] is not null.
extern struct {
  size_t image_count;
  char* const* coarray_bases;
} cafetto_direct_access;

#endif

// ==== Statements
//
// Each is one Fortran statement or intrinsic. Images count from 1 in a team. A null `team` is the
// current one, and any other null pointer is an absent argument. An error ends the job, unless it
// has a value for `stat`. `message` then gets CAFETTO_MESSAGE_LENGTH characters, blank padded.

// ---- Start and end

// For each file of translated code, with one of its static variables. Makes them all reachable.
void cafetto_start(const void* static_variable);
void cafetto_end_program(void);
// Unless `quiet`, prints `code` if it is not null, and the floating-point exceptions that signal.
__attribute__((noreturn)) void cafetto_stop(int status, const char* code, size_t length,
                                            bool is_error, bool quiet);
// Which exceptions those may be, as in <fenv.h>. At first all but FE_INEXACT.
void cafetto_report_exceptions(int exceptions);
void cafetto_fail_image(void);

// ---- Inquiries

enum { CAFETTO_INITIAL_TEAM = -1, CAFETTO_PARENT_TEAM = -2, CAFETTO_CURRENT_TEAM = -3 };

int64_t cafetto_this_image(const cafetto_team* team);
int64_t cafetto_num_images(const cafetto_team* team, const int64_t* number);
int64_t cafetto_team_number(const cafetto_team* team);
uintptr_t cafetto_get_team(int64_t level);
bool cafetto_is_team(const void* handle);
// The Fortran handle of the team's MPI communicator.
int cafetto_team_communicator(const cafetto_team* team);
int64_t cafetto_image_status(const int64_t* image, const cafetto_team* team);
// Those whose status that is. `images` needs room for the whole team.
void cafetto_list_images(int64_t status, int64_t* images, int64_t* count, const cafetto_team* team);
void cafetto_random_seed(void* seed, size_t bytes, bool repeatable, bool image_distinct);

// ---- Image control

void cafetto_sync_all(int* stat, char* message);
// A negative count stands for `*`.
void cafetto_sync_images(const int64_t* images, int64_t count, int* stat, char* message);
void cafetto_sync_memory(int* stat, char* message);
void cafetto_sync_team(const cafetto_team* team, int* stat, char* message);
void cafetto_form_team(int64_t number, cafetto_team* team, const int64_t* new_index, int* stat,
                       char* message);
void cafetto_change_team(const cafetto_team* team, int* stat, char* message);
void cafetto_end_team(int* stat, char* message);

// ---- Events, locks and atomics. A `variable` is an address in this image's coarray, and stands
// for its counterpart on the image of `place`, if there is one.

enum { CAFETTO_FOR_ATOMIC = 2, CAFETTO_FOR_EVENT_POST, CAFETTO_FOR_LOCK, CAFETTO_FOR_UNLOCK };

void cafetto_select(cafetto_place* place, int64_t purpose, int64_t image, uintptr_t coarray,
                    int64_t coarray_bytes, const cafetto_team* team, const int64_t* team_number,
                    int* stat);
void cafetto_event_post(uintptr_t variable, const cafetto_place* place, int* stat, char* message);
void cafetto_event_wait(uintptr_t variable, int64_t until_count, int* stat, char* message);
void cafetto_event_query(uintptr_t variable, int64_t* count, int* stat);
void cafetto_lock(uintptr_t variable, const cafetto_place* place, bool* acquired, int* stat,
                  char* message);
void cafetto_unlock(uintptr_t variable, const cafetto_place* place, int* stat, char* message);
// The variable is a lock.
void cafetto_critical(uintptr_t variable, int* stat, char* message);
void cafetto_end_critical(uintptr_t variable);

enum {
  CAFETTO_LOAD,
  CAFETTO_EXCHANGE,
  CAFETTO_COMPARE_EXCHANGE,
  CAFETTO_ADD,
  CAFETTO_AND,
  CAFETTO_OR,
  CAFETTO_XOR
};

// `bytes` is 4 or 8. The second includes cafetto_select.
void cafetto_atomic(int64_t operation, uintptr_t variable, size_t bytes, int64_t value,
                    int64_t compare, const cafetto_place* place, int64_t* old, int* stat);
void cafetto_select_atomic(int64_t operation, uintptr_t variable, size_t bytes, int64_t value,
                           int64_t compare, int64_t image, uintptr_t coarray, int64_t coarray_bytes,
                           int64_t* old);

// ---- Collectives

enum { CAFETTO_SUM, CAFETTO_MIN, CAFETTO_MAX };

void cafetto_reduce(const cafetto_array* array, int64_t operation, int64_t category, int64_t kind,
                    const int64_t* result_image, int* stat, char* message);
void cafetto_broadcast(const cafetto_array* array, int64_t source_image, int* stat, char* message);

// ==== Steps
//
// A client makes any other statement from these. They name an image by its rank, from 0 in the
// job, and take that image's addresses. One that returns an int gives 0, a value for STAT=, or
// CAFETTO_FAULT, and the thread remembers the cause.

// Calls body(context), which returns 0, or the value of its last step that failed.
void cafetto_statement(const char* operation, int (*body)(void* context), void* context, int* stat,
                       char* message);
// A step that fails with that status, and returns it.
int cafetto_raise(int status, const char* cause);

// ---- Images

// What stays the same for the whole job.
typedef struct {
  int rank;
  const int* machines;             // by rank; equal for images that share memory
  const uintptr_t* coarray_bases;  // by rank
  size_t coarray_bytes;            // of this image's coarray memory
  uintptr_t shared_start;          // of the memory that all images of this machine can reach
  size_t shared_bytes;
  bool is_observed;         // by the checker or the profiler
  bool observes_addresses;  // and not only sizes
} cafetto_layout;

const cafetto_layout* cafetto_get_layout(void);

// Fails if that image has failed.
int cafetto_find_rank(int64_t image, const cafetto_team* team, const int64_t* team_number,
                      int* rank);
// Waits for the current team's running images. Gives the rank of one that has stopped or failed,
// or -1.
int cafetto_synchronize(int* departed_rank);
// For such a rank: a step that fails with its status.
int cafetto_raise_departure(int rank);

// ---- Memory

// It lies `offset` bytes from each image's coarray base. The structure must stay where it is until
// it is deallocated, by END TEAM too, which sets both members to 0.
typedef struct {
  size_t offset;
  size_t size;
  uint64_t state[6];
} cafetto_coarray;

// One that lasts, and holds zeros. No image waits, so all must add the same ones in the same order.
int cafetto_add_saved_coarray(cafetto_coarray* coarray, size_t bytes);
// Collective over the current team. The offset tells whether one that failed was allocated.
int cafetto_allocate_coarray(cafetto_coarray* coarray, size_t bytes, bool zeroed);
// Collective too. The team must have synchronized since the last use.
int cafetto_deallocate_coarray(cafetto_coarray* coarray);

// Like malloc, in shared memory if the library serves free.
void* cafetto_malloc(size_t bytes);
// For an address in shared memory: the size asked for if a malloc block starts there, or else 0.
size_t cafetto_block_bytes(const void* address);

// ---- Transfers

typedef struct {
  ptrdiff_t extent;
  ptrdiff_t stride;          // in bytes
  const ptrdiff_t* offsets;  // if not null, those of a vector subscript, in place of the stride
} cafetto_dim;

// An element lies at `base` plus an offset for each dimension.
typedef struct {
  void* base;
  struct {
    uint8_t category;
    uint8_t kind;
    size_t bytes;
  } type;
  int ndims;
  cafetto_dim dims[CAFETTO_MAX_DIMS];
} cafetto_section;

enum { CAFETTO_LOCAL = -1 };  // in place of a rank: a variable that is not coindexed

// Fortran's assignment: converts, spreads a scalar, and allows overlap. A put is complete when the
// segment ends.
int cafetto_assign(int to_rank, const cafetto_section* to, int from_rank,
                   const cafetto_section* from);
// Fails unless the section lies within those bytes of a coarray.
int cafetto_check_bounds(const cafetto_section* section, uintptr_t start, size_t bytes);

typedef struct {
  ptrdiff_t extent;
  ptrdiff_t to_stride;
  ptrdiff_t from_stride;
} cafetto_axis;

// Copies between memory within reach that does not overlap, and needs no statement. Returns false,
// having done nothing, for a shape that is left to cafetto_assign.
bool cafetto_copy_strided(void* to, const void* from, size_t element_bytes, int count,
                          const cafetto_axis* axes);

// Sets result[i] to left[i] combined with right[i]. `result` may be either of them.
typedef void cafetto_combiner(const void* context, void* result, const void* left,
                              const void* right, size_t count);

// CO_REDUCE over the current team. Image 0 stands for all.
int cafetto_reduce_with(const cafetto_section* values, cafetto_combiner* combine,
                        const void* context, int result_image);

// ---- Execution on another image

typedef struct cafetto_message cafetto_message;

// Runs on any thread of the target, at any time, and returns like a statement's body.
typedef int cafetto_server(int caller, const void* request, size_t bytes, cafetto_message* reply);

// An adapter is a shared library that serves a compiler's own lowering of coarrays. It calls this
// before anything else, with any of its addresses. A process may have one, and then no translated
// code. `server` may be null.
void cafetto_attach(const void* address, cafetto_server* server);

// Both return null if there is no memory. Items start on multiples of 8 bytes, and stay where they
// are until the next is added.
cafetto_message* cafetto_new_request(void);
void* cafetto_extend(cafetto_message* message, size_t bytes);
// Has that image's server answer, and fails as it does. The reply lasts as long as the request.
int cafetto_call(cafetto_message* request, int rank, const void** reply, size_t* bytes);
// The same, but like a put. If the server fails later, the job ends with the line of `call_site`.
int cafetto_post(cafetto_message* request, int rank, const void* call_site);
void cafetto_free_request(cafetto_message* request);

// ---- The checker and the profiler, which hear of all but a client's own loads and stores

// Tells of an access. `section` is null if it is not known.
void cafetto_observe(int rank, bool writes, size_t bytes, const cafetto_section* section);
// Adds to what all images must have alike in this statement's next collective step.
void cafetto_describe(const char* detail, const void* procedure);

// ==== Statements on addresses
//
// For a client that keeps its own records of coarrays, such as the module prif. Images count from 1
// in the initial team, and an address is one that the image named has.

// Of an image selector. `stat` tells whether that image has failed.
int64_t cafetto_initial_image(int64_t image, const cafetto_team* team, const int64_t* team_number,
                              int* stat);
// Collective over the current team. Returns this image's part, or null if none was allocated.
void* cafetto_new_coarray(cafetto_coarray* coarray, size_t bytes, int* stat, char* message);
// Collective too. The team must have synchronized since the last use.
void cafetto_delete_coarray(cafetto_coarray* coarray);
uintptr_t cafetto_coarray_address(const cafetto_coarray* coarray, int64_t image, size_t offset);

// A put or a get of 4 or 8 bytes as one store or load. If it returns false, use cafetto_move.
bool cafetto_try_move_word(bool puts, const cafetto_coarray* coarray, int64_t image, size_t offset,
                           void* local, size_t bytes);
// A put or a get. With rank 0 it moves one element, and the three arrays may be null.
void cafetto_move(bool puts, int64_t image, uintptr_t remote, void* local, size_t element_bytes,
                  int64_t rank, const size_t* extents, const ptrdiff_t* remote_strides,
                  const ptrdiff_t* local_strides, int* stat, char* message);
// For cafetto_lock, cafetto_unlock and cafetto_atomic, whose variable is then that image's own.
void cafetto_select_addresses(cafetto_place* place, int64_t image);

// Events and notifications in 16 bytes that start as zeros.
void cafetto_signal(bool is_event, int64_t image, uintptr_t counter, int* stat, char* message);
void cafetto_await_signals(bool is_event, uintptr_t counter, int64_t until_count, int* stat,
                           char* message);
int64_t cafetto_count_signals(uintptr_t counter, int* stat);

// Sets right[i] to left[i] combined with right[i].
typedef void cafetto_in_place_combiner(const void* left, void* right, size_t count, void* context);

// CO_REDUCE.
void cafetto_reduce_array_by(const cafetto_array* array, cafetto_in_place_combiner* combine,
                             void* context, const int64_t* result_image, int* stat, char* message);
void cafetto_reduce_block_by(void* elements, size_t element_bytes, size_t count,
                             cafetto_in_place_combiner* combine, void* context,
                             const int64_t* result_image, int* stat, char* message);
// For Fortran, which cannot ask this of TYPE(*): gives `compilers_codes`, and an element's bytes.
size_t cafetto_element_type(const cafetto_array* array, int8_t codes[3]);

// ==== What a compiler's run-time library does

// It has written to standard output or error, which must come out before this segment ends.
void cafetto_note_output(void);
bool cafetto_output_is_shared(void);
// It has set signal handlers, which are to run after Cafetto's.
void cafetto_handle_crashes(void);
// Calls run(context), which starts another program and may fork for that.
void cafetto_run_command(void (*run)(void* context), void* context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif

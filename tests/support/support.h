/* What every test program uses. A test gets a fresh job and an empty folder:
 *
 *     static void a_cut_file_is_refused(void **state) { pk_job *job = *state; ... }
 *     int main(void) { const struct CMUnitTest tests[] = {TEST(a_cut_file_is_refused)}; ... }
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/platform.h"

#define TEST(function) cmocka_unit_test_setup_teardown(function, begin_test, end_test)
int begin_test(void **state);
int end_test(void **state);

/* A path in the checkout. */
const char *source_path(pk_job *job, const char *relative);

/* A path in ../shared. Without that folder the test is skipped, and in CI it fails. */
const char *shared_path(pk_job *job, const char *relative);

/* The corpus's models, by name and by path in ../shared. */
typedef struct corpus_model {
    const char *name, *path;
} corpus_model;
enum { CORPUS_MODEL_COUNT = 14 };
extern const corpus_model corpus_models[CORPUS_MODEL_COUNT];

/* A path in the test's own folder, which is removed when the test ends. */
const char *scratch_path(pk_job *job, const char *name);

/* These write into the test's folder, and return the path. */
const char *write_scratch(pk_job *job, const char *name, pk_bytes bytes);
const char *write_scratch_text(pk_job *job, const char *name, const char *text);

/* Fails the test if the file cannot be read. */
pk_file read_file(pk_job *job, const char *path);

typedef struct command_result {
    int status;
    const char *output, *errors;
} command_result;

/* Runs a shell command in the test's folder, with the built programs first on the PATH. */
command_result run_command(pk_job *job, const char *format, ...) PK_PRINTF(2, 3);

/* Fails the test, showing the message, if the job has failed or the command did not exit with 0. */
#define assert_job_succeeded(job) assert_string_equal((job)->error ? (job)->error : "", "")
void assert_command_succeeded(command_result result);

/* Runs `polykiln ARGUMENTS`, which must print nothing but a message that contains `message`. */
void assert_polykiln_refuses(pk_job *job, int status, const char *arguments, const char *message);

/* Copies a file of examples/ into the test's folder. */
void copy_example(pk_job *job, const char *example, const char *name);

#define assert_contains(text, part) assert_contains_at(text, part, __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *part, const char *file, int line);

/* Checks that the job failed with `part` in its message, and clears the error. */
#define assert_failed_with(job, part) (assert_contains((job)->error, part), (job)->error = NULL)

/* All the job's notes, one on each line. */
const char *notes_of(pk_job *job);

#define assert_near(actual, expected, tolerance) \
    assert_near_at(actual, expected, tolerance, __FILE__, __LINE__)
void assert_near_at(double actual, double expected, double tolerance, const char *file, int line);

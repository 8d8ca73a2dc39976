/* Events, between CUDA spaces and with the host's. */
#include <cuda_runtime_api.h>

#include "support/spaces.h"

#ifdef WEFT_CUDA_IS_SIMULATED
#include <cuda_simulator.h>
#endif

static float *one; /* on the device */

static void make_one(weft_space *space) {
  one = to_space(space, &(float){1}, sizeof *one);
  assert_ok(weft_fence(space));
}

static void advance(weft_space *space, void *x, double step) {
  assert_ok(weft_axpby(space, weft_real(step), weft_vector(one, WEFT_F32, WEFT_DEVICE, 1),
                       weft_real(2), weft_vector(x, WEFT_F32, WEFT_DEVICE, 1)));
}

static void follow(weft_space *later, weft_space *earlier) {
  weft_event *event = NULL;
  assert_ok(weft_event_record(earlier, &event));
  assert_ok(weft_event_wait(later, event));
  weft_event_destroy(event);
}

/* Each step doubles x and adds to it, so the result shows their order: 8 x + 11. */
static void go_there_and_back(weft_space *first, weft_space *second, float *x) {
  advance(first, x, 1);
  follow(second, first);
  advance(second, x, 2);
  follow(first, second);
  advance(first, x, 3);
}

SPACE_TEST(one_space_waits_for_another_and_the_host_does_not) {
  make_one(space);
  weft_space *other = open_space("cuda");
  float *x = space_zeros(space, sizeof *x);
#ifdef WEFT_CUDA_IS_SIMULATED
  cuda_simulator_start_counting(false);
  go_there_and_back(space, other, x);
  assert_int_equal(cuda_simulator_stop_counting().waits, 0);
#else
  go_there_and_back(space, other, x);
#endif
  assert_int_equal(*(float *)from_space(space, x, sizeof *x), 11);
  weft_space_destroy(other);
}

SPACE_TEST(a_host_space_waits_in_the_call_and_its_own_events_are_done) {
  make_one(space);
  weft_space *host = open_space("serial"), *brief = open_space("cuda");
  weft_view x;
  weft_event *event = NULL;
  int is_done = 0;
  assert_ok(weft_view_allocate(space, NULL, WEFT_F32, WEFT_PINNED, WEFT_ROW_MAJOR, 0, NULL, &x));
  advance(brief, x.data, 5);
  assert_ok(weft_event_record(brief, &event));
  assert_ok(weft_event_query(event, &is_done));
#ifdef WEFT_CUDA_IS_SIMULATED
  assert_false(is_done);
#endif
  assert_int_equal(cudaGetLastError(), cudaSuccess);
  assert_ok(weft_event_wait(host, event));
  assert_int_equal(*(float *)x.data, 5);
  weft_space_destroy(brief);
  assert_ok(weft_event_query(event, &is_done));
  assert_true(is_done);
  assert_done(space, weft_event_wait(space, event));
  weft_event_destroy(event);

  is_done = 0;
  assert_ok(weft_event_record(host, &event));
  assert_ok(weft_event_query(event, &is_done));
  assert_true(is_done);
  assert_ok(weft_event_wait(space, event));
  assert_refused(weft_event_wait(NULL, event), "space");
  assert_refused(weft_event_wait(host, NULL), "event");
  assert_refused(weft_event_query(event, NULL), "is_done");
  weft_event_destroy(event);
  assert_refused(weft_event_record(NULL, &event), "space");
  assert_true(event == NULL);
  weft_event_destroy(event);
  assert_ok(weft_view_free(space, x));
  weft_space_destroy(host);
}

SPACE_TEST(a_space_that_waits_for_a_captured_event_joins_the_graph) {
  make_one(space);
  weft_space *other = open_space("cuda"), *host = open_space("serial");
  float *x = space_zeros(space, sizeof *x);
  int is_done = 0;
  cudaStream_t stream = weft_space_stream(space);
  cudaGraph_t graph = NULL;
  cudaGraphExec_t replay = NULL;
  weft_event *event = NULL;
  assert_ok(weft_event_record(other, &event));
  assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  assert_refused(weft_event_wait(space, event), "not of that capture");
  weft_event_destroy(event);
  go_there_and_back(space, other, x);
  assert_ok(weft_event_record(space, &event));
  assert_refused(weft_event_wait(host, event), "recorded in a graph capture");
  assert_refused(weft_event_query(event, &is_done), "recorded in a graph capture");
  weft_event_destroy(event);
  assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  assert_int_equal(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
  for (int run = 0; run < 2; run++) assert_int_equal(cudaGraphLaunch(replay, stream), cudaSuccess);
  assert_int_equal(*(float *)from_space(space, x, sizeof *x), 8 * 11 + 11);
  assert_int_equal(cudaGraphExecDestroy(replay), cudaSuccess);
  assert_int_equal(cudaGraphDestroy(graph), cudaSuccess);
  weft_space_destroy(other);
  weft_space_destroy(host);
}

RUN_SPACE_TESTS(cmocka_unit_test(one_space_waits_for_another_and_the_host_does_not),
                cmocka_unit_test(a_host_space_waits_in_the_call_and_its_own_events_are_done),
                cmocka_unit_test(a_space_that_waits_for_a_captured_event_joins_the_graph))

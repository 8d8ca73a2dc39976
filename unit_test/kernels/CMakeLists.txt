# Suites of the kernel language. Each is a header of kernels and a file that checks them, and runs on
# the host spaces, on the simulator in both orders, and on a GPU if there is one.

foreach(suite blas loops reductions scans teams warps team_faults scalars packed halves sharing)
  weft_add_space_suite(kernel_${suite} ${suite} HOST KERNELS ${suite}.h)
endforeach()
weft_add_space_suite(kernel_solvers solvers HOST ONE_ORDER KERNELS solvers.h)

# The generator, and the cache of its kernels.
weft_add_suite(generated_variants backends/host/generator/variants weft_unsealed)
target_sources(test_generated_variants PRIVATE backends/host/generator/cases.c)

lk_embed(lk_cuda_prelude prelude/cuda.h)
lk_embed(lk_opencl_prelude prelude/opencl.h)
lk_embed(lk_common_prelude prelude/packed.h prelude/norms.h prelude/lanes.h prelude/once.h)
lk_add_part(lk_gpu
  backend.c cache.c errand.c job.c library.c memory.c program.c registry.c run.c staging.c
  cuda.c nvrtc.c opencl.c opencl_api.c opencl_bounds.c opencl_queue.c
  lk_cuda_prelude.c lk_opencl_prelude.c lk_common_prelude.c)

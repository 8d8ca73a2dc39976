/* The part of lanes.h that is the same wherever a lane is one number. Not for programs. */
#define WIDTH 1
#define REAL PART
#define WHOLE INTEGER
#define FUSED(x, y, z)                                                \
  (sizeof(PART) == 4 ? (PART)fmaf((float)(x), (float)(y), (float)(z)) \
                     : (PART)fma((double)(x), (double)(y), (double)(z)))
#define ROOT(x) (sizeof(PART) == 4 ? (PART)sqrtf((float)(x)) : (PART)sqrt((double)(x)))
#define ANY(holds) (holds)
#define PICK(holds, x, y) ((holds) ? (x) : (y))
#define GREATER(x, y) ((x) > (y) ? (x) : (y))
#define PICK_WHOLE(holds, x, y) ((holds) ? (x) : (y))

/* The dialect of Redis 2.4, whose aeCreateEventLoop takes no argument. */
#ifndef AE_SETSIZE
#define AE_SETSIZE 10240
#endif
#define AE_HOST_FIXED_SETSIZE
#define AE_HOST_ABORTS_WITHOUT_MEMORY

# The recorder lies above the queue, so one queue is enough.
add_variant(ae-recording "${library}" wheel epoll AE_TRACE)
add_program(recording SOURCES recording.c LINK ae-recording PkgConfig::cmocka LABELS short sanitizer)
target_compile_definitions(recording PRIVATE _GNU_SOURCE)

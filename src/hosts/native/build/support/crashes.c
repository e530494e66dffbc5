/* Ends the run with a message where the program would trap, abort or throw. */
#include <stdarg.h>
#include <stdio.h>

_Noreturn void __sp_thrown(const char *type, const char *message, const void *object);

static _Noreturn void crash(const char *format, ...)
{
    static char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    __sp_crash(message);
}

_Noreturn void __sp_divided_by_zero(int site)
{
    __sp_site = site ? site : __sp_site;
    crash("the program divided an integer by zero");
}

_Noreturn void __wrap___assert_fail(const char *condition, const char *file, int line, const char *function)
{
    crash("the assertion '%s' failed", condition);
}

typedef struct TypeInfo {
    const void *const *vtable;
    const char *name;
    union {
        const struct TypeInfo *only_base;
        struct {
            unsigned flags, count;
            struct {
                const struct TypeInfo *type;
                long offset_and_flags;
            } bases[];
        };
    };
} TypeInfo;

extern WEAK const void *const one_base[] __asm__("_ZTVN10__cxxabiv120__si_class_type_infoE");
extern WEAK const void *const several_bases[] __asm__("_ZTVN10__cxxabiv121__vmi_class_type_infoE");

/* The result of what(), if the type derives from std::exception. The layouts are those of the Itanium C++ ABI. */
static const char *what(const char *object, const TypeInfo *type)
{
    typedef const char *(*Member)(const void *);
    if (!strcmp(type->name, "St9exception"))
        return (*(const Member *const *)object)[2](object);
    if (type->vtable == one_base + 2)
        return what(object, type->only_base);
    const char *message = NULL;
    for (unsigned i = 0; !message && type->vtable == several_bases + 2 && i < type->count; i++) {
        long offset = type->bases[i].offset_and_flags >> 8;
        if (type->bases[i].offset_and_flags & 1)
            offset = *(const long *)(*(const char *const *)object + offset);
        message = what(object + offset, type->bases[i].type);
    }
    return message;
}

void *__cxa_allocate_exception(size_t size)
{
    return __wrap_malloc(size);
}

_Noreturn void __cxa_throw(void *object, const TypeInfo *type, void *destructor)
{
    __sp_thrown(type->name, what(object, type), object);
}

void *__cxa_init_primary_exception(void *object, const TypeInfo *type, void *destructor)
{
    crash("Storing an exception is not supported: the program made an exception_ptr, or broke a promise");
}

_Noreturn void __cxa_rethrow(void)
{
    crash("the program rethrew an exception when there was none");
}

/* Where the compiled part of libc++ would throw, it calls this. */
_Noreturn void __wrap__ZNSt3__222__libcpp_verbose_abortEPKcz(const char *format, ...)
{
    static char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    __sp_thrown(NULL, message, NULL);
}

/* The running host stands in for these. The linker learns their types only from a use. */
_Noreturn void __wrap_abort(void);
int __wrap_pthread_create(void *, void *, void *, void *), __wrap_thrd_create(void *, void *, void *);
int __wrap_pthread_mutex_lock(void *), __wrap_pthread_mutex_trylock(void *), __wrap_pthread_mutex_unlock(void *);
int __wrap_pthread_spin_lock(void *), __wrap_pthread_spin_unlock(void *);
int __wrap_pthread_rwlock_rdlock(void *), __wrap_pthread_rwlock_wrlock(void *), __wrap_pthread_rwlock_unlock(void *);
int __wrap_pthread_cond_wait(void *, void *), __wrap_pthread_cond_timedwait(void *, void *, void *);
int __wrap_pthread_cond_signal(void *), __wrap_pthread_cond_broadcast(void *);
int __wrap_sem_wait(void *), __wrap_sem_trywait(void *), __wrap_sem_post(void *);
void *const __sp_replaced[] = {REPLACED_FUNCTIONS};

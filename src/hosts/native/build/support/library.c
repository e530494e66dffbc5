/* What libc and libc++ touch, where only the running program can tell. */
#include <ctype.h>

/* The layout is libc++'s alternate one, of ABI version 2. */
void __sp_touch_std_string(const void *object, size_t unused, int kind, int site)
{
    const struct {
        Address characters;
        size_t size, capacity : 31, is_long : 1;
    } *string = object;
    __sp_touch((Address)string, sizeof *string, KIND_COPY, site);
    if (string->is_long)
        __sp_touch(string->characters, string->size, kind, site);
}

extern WEAK char cin __asm__("_ZNSt3__23cinE"), cout __asm__("_ZNSt3__24coutE");
extern WEAK char cerr __asm__("_ZNSt3__24cerrE"), clog_stream __asm__("_ZNSt3__24clogE");

/* Threads may share only the standard streams. */
void __sp_touch_stream(const char *stream, size_t unused, int kind, int site)
{
    if (stream != &cin && stream != &cout && stream != &cerr && stream != &clog_stream)
        __sp_touch((Address)stream, 1, kind, site);
}

static void touch_printed(const char *format, va_list args)
{
    while ((format = strchr(format, '%'))) {
        size_t most = -1;
        int longs = 0;
        for (format++; *format && strchr("-+ #'.*0123456789hljztL", *format); format++) {
            int star = *format == '*' ? va_arg(args, int) : 0;
            if (format[-1] == '.')
                most = *format == '*' ? star : atoi(format);
            longs += *format == 'l' ? 1 : *format == 'j' || *format == 'L' ? 2 : 0;
        }
        /* Numbered arguments come in any order. */
        if (!*format || *format == '$')
            return;
        char letter = *format++;
        if (letter == 's')
            __sp_touch_string(va_arg(args, char *), most, KIND_READ, 0);
        else if (letter == 'n')
            __sp_touch(va_arg(args, Address), 1, KIND_WRITE, 0);
        else if (strchr("aefg", tolower(letter)))
            longs == 2 ? (void)va_arg(args, long double) : (void)va_arg(args, double);
        else if (letter != '%' && letter != 'm')
            longs == 2 ? (void)va_arg(args, long long) : (void)va_arg(args, int);
    }
}

int __real_vfprintf(FILE *stream, const char *format, va_list args);

/* The whole printf family ends up here. */
int __wrap_vfprintf(FILE *stream, const char *format, va_list args)
{
    va_list copy;
    va_copy(copy, args);
    touch_printed(format, copy);
    va_end(copy);
    return __real_vfprintf(stream, format, args);
}

/* The flag serves as a mutex: it orders later callers, and no callback starts that would have to wait for it. */
void __wrap__ZNSt3__211__call_onceERVmPvPFvS2_E(unsigned long *flag, void *argument, void (*function)(void *))
{
    __wrap_pthread_mutex_lock(flag);
    if (!*flag)
        function(argument);
    *flag = -1;
    __wrap_pthread_mutex_unlock(flag);
}

/* Linked into every C and C++ host. It knows each heap block and stack variable, so that the runtime can name and
 * measure them and hears when they end. The macros in capitals come from abi.ts.
 */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT(name) __attribute__((export_name(#name)))
#define WEAK __attribute__((weak))

typedef uintptr_t Address;

void __sp_access(Address address, size_t size, int kind, int site);
void __sp_tick(int site);
int __sp_copied(Address to, Address from, size_t size, int frame);
int __sp_release(Address address, size_t size);
void __sp_label(Address handle, int name, int index, unsigned since);
_Noreturn void __sp_crash(const char *message);
_Noreturn void __sp_out_of_memory(void);

static const unsigned char *const shadow = (void *)SHADOW_ADDRESS;
int __sp_site;
unsigned __sp_fuel;
/* Counts the heap blocks and OpenCL objects made so far. */
unsigned __sp_serial;

/* Accesses */

static int is_unwatched(Address address, size_t size, int level)
{
    if (address + size < address)
        return 0;
    for (Address page = address >> PAGE_BITS; page <= (address + size - 1) >> PAGE_BITS; page++)
        if (shadow[page] < level)
            return 0;
    return 1;
}

/* Or a loop round a large memset would take hours to meet the limit on steps. */
enum { BYTES_PER_STEP = 16 };

void __sp_touch(Address address, size_t size, int kind, int site)
{
    if (kind != KIND_FREE && size < MEMORY_BYTES && (__sp_fuel += size / BYTES_PER_STEP) >= STEPS_PER_TICK)
        __sp_tick(site ? site : __sp_site);
    if (size && !is_unwatched(address, size, kind < KIND_WRITE ? MAY_READ : MAY_WRITE))
        __sp_access(address, size, kind, site ? site : __sp_site);
}

void __sp_touch_string(const char *text, size_t most, int kind, int site)
{
    size_t length = strnlen(text, most);
    __sp_touch((Address)text, length < most ? length + 1 : most, kind, site);
}

/* Undefined bytes. An address below FIRST_ADDRESS stands for a variable of `frame`: see run/follower.ts. */

int __sp_following;
/* Where the structs that the latest call passed by value came from. */
Address __sp_passed[PASSED_STRUCTS];

static int is_defined(Address address, size_t size, int frame)
{
    return address < FIRST_ADDRESS ? !frame : is_unwatched(address, size, MAY_READ);
}

int __sp_carry(Address to, Address from, size_t size, int frame)
{
    if (!size || (is_defined(from, size, frame) && is_defined(to, size, frame)))
        return frame;
    return __sp_copied(to, from, size, frame);
}

void __sp_follow_copy(void *to, const void *from, size_t size)
{
    if (__sp_following)
        __sp_carry((Address)to, (Address)from, size, 0);
}

/* The stack */

typedef struct {
    Address start;
    size_t size;
    int name;
    int index;
} Extent;

enum End { AT_MARKER, AT_RETURN, AT_RESTORE };
typedef struct {
    Address start;
    size_t size;
    int name;
    enum End end;
} Variable;

enum { MAX_VARIABLES = (BLOCKS_ADDRESS - VARIABLES_ADDRESS) / sizeof(Variable), LIBRARY_STACK_BYTES = 64 << 10 };

extern char __stack_low[], __stack_high[];
static Variable *const variables = (void *)VARIABLES_ADDRESS;
unsigned __sp_depth;

void __sp_declare(Address start, size_t size, int name, enum End end)
{
    int fits = start >= (Address)__stack_low + LIBRARY_STACK_BYTES && start <= (Address)__stack_high;
    if (!fits || __sp_depth == MAX_VARIABLES)
        __sp_crash("the stack overflowed: a local array is too large, or the calls nest too deeply");
    variables[__sp_depth++] = (Variable){start, size, name, end};
}

void __sp_leave(unsigned depth, int site)
{
    /* Each stays listed while it is reported, so that the report can name it. */
    for (; __sp_depth > depth; __sp_depth--) {
        const Variable *last = &variables[__sp_depth - 1];
        if (last->end != AT_MARKER)
            __sp_touch(last->start, last->size, KIND_FREE, site);
    }
}

/* The scope of a variable-length array ends. */
void __sp_restore(Address stack_pointer, int site)
{
    unsigned depth = __sp_depth;
    while (depth && variables[depth - 1].end == AT_RESTORE && variables[depth - 1].start < stack_pointer)
        depth--;
    __sp_leave(depth, site);
}

EXPORT(stack_pointer) Address __sp_stack_pointer(void)
{
    return (Address)__builtin_frame_address(0);
}

/* The heap */

typedef struct {
    _Alignas(16) void *allocation;
    size_t size;
    int name;
    int index;
    unsigned serial;
} Header;

/* glibc rounds sizes up, and programs that write a terminator one past the end get away with it. */
enum { SLACK_BYTES = 16, GRAIN = 16 };

void *__real_malloc(size_t size);
void __real_free(void *allocation);

/* One bit for each address at which a block may start. */
static uint64_t *const starts = (void *)BLOCKS_ADDRESS;
_Static_assert(BLOCKS_ADDRESS + MEMORY_BYTES / GRAIN / 8 <= FIRST_ADDRESS, "the table must fit");
#define WORD(address) starts[(address) / GRAIN / 64]
#define BIT(address) (1ull << (address) / GRAIN % 64)

static Header *header_of(Address start)
{
    return start < MEMORY_BYTES && start % GRAIN == 0 && WORD(start) & BIT(start) ? (Header *)start - 1 : NULL;
}

EXPORT(allocate) void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    if (alignment < GRAIN)
        alignment = GRAIN;
    uint64_t total = (uint64_t)sizeof(Header) + (alignment - GRAIN) + size + SLACK_BYTES;
    void *allocation = total < MEMORY_BYTES ? __real_malloc(total) : NULL;
    if (!allocation)
        __sp_out_of_memory();
    Address start = ((Address)allocation + sizeof(Header) + alignment - 1) & -alignment;
    WORD(start) |= BIT(start);
    ((Header *)start)[-1] = (Header){allocation, size, 0, 0, ++__sp_serial};
    return (void *)start;
}

static Header *header_to_free(void *block)
{
    Header *header = header_of((Address)block);
    if (!header)
        __sp_crash("the program freed a pointer twice, or one that it had not allocated");
    return header;
}

EXPORT(deallocate) void __sp_deallocate(void *block)
{
    Header *header = header_to_free(block);
    WORD((Address)block) &= ~BIT((Address)block);
    __real_free(header->allocation);
}

EXPORT(reuse) void __sp_reuse(void *block)
{
    __real_free(((Header *)block)[-1].allocation);
}

void __wrap_free(void *block)
{
    if (!block)
        return;
    Address start = (Address)block;
    size_t size = header_to_free(block)->size;
    /* The running host keeps back a block that a transfer or a callback may still use. */
    int is_kept = size && !is_unwatched(start, size, MAY_WRITE) && __sp_release(start, size);
    WORD(start) &= ~BIT(start);
    if (!is_kept)
        __sp_reuse(block);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_aligned_alloc(GRAIN, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        __sp_out_of_memory();
    return memset(__wrap_malloc(total), 0, total);
}

size_t malloc_usable_size(void *allocation);

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    Header *old = header_to_free(block);
    size_t room = malloc_usable_size(old->allocation) - ((char *)block - (char *)old->allocation) - SLACK_BYTES;
    if (size <= room && size >= room / 2) {
        __sp_touch((Address)block, old->size, KIND_PASTE, 0);
        old->size = size;
        return block;
    }
    /* Spare room keeps growth by small steps linear. */
    void *moved = __wrap_malloc(size < MEMORY_BYTES / 4 ? size + size / 4 : size);
    Header *header = (Header *)moved - 1;
    *header = (Header){header->allocation, size, old->name, old->index, header->serial};
    __sp_follow_copy(moved, block, size < old->size ? size : old->size);
    memcpy(moved, block, size < old->size ? size : old->size);
    __wrap_free(block);
    return moved;
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    *block = __wrap_aligned_alloc(alignment, size);
    return 0;
}

WEAK void *memalign(size_t alignment, size_t size)
{
    return __wrap_aligned_alloc(alignment, size);
}

/* Names and extents */

/* A variable has received `value` from a call that began when the serial was `since`. What that call made takes the
 * variable's name, so the outermost caller's name wins over a helper's.
 */
void __sp_name(Address value, int name, int index, unsigned since)
{
    Header *header = header_of(value);
    if (header && (!header->name || header->serial > since)) {
        header->name = name;
        header->index = index;
    } else if (value && value < FIRST_ADDRESS) {
        __sp_label(value, name, index, since);
    }
}

static Address block_before(Address address)
{
    static Address last;
    if (header_of(last) && address - last <= header_of(last)->size)
        return last;
    size_t word = address / GRAIN / 64;
    uint64_t bits = starts[word] & (BIT(address) | (BIT(address) - 1));
    while (!bits && word > (Address)__stack_high / GRAIN / 64)
        bits = starts[--word];
    return last = bits ? (word * 64 + 63 - __builtin_clzll(bits)) * GRAIN : 0;
}

/* The heap block or stack variable that holds an address, or NULL. */
EXPORT(find) const Extent *__sp_find(Address address)
{
    static Extent found;
    if (address >= (Address)__stack_high && address < MEMORY_BYTES) {
        Address start = block_before(address);
        Header *header = header_of(start);
        if (!header || address - start > header->size)
            return NULL;
        found = (Extent){start, header->size, header->name, header->index};
        return &found;
    }
    for (unsigned i = __sp_depth; i--;)
        if (address - variables[i].start < variables[i].size) {
            found = (Extent){variables[i].start, variables[i].size, variables[i].name, -1};
            return &found;
        }
    return NULL;
}

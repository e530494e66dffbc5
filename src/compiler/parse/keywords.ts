export interface Keyword {
  role: 'storage' | 'qualifier' | 'basic' | 'tag' | 'attribute' | 'typeof' | 'other';
  /** Its plainest spelling. */
  word: string;
}

export const KEYWORDS = new Map<string, Keyword>();

/** In a pattern, `*` stands for the word. */
function define(role: Keyword['role'], words: string, patterns = ['*']): void {
  for (const word of words.split(' ')) {
    for (const pattern of patterns) KEYWORDS.set(pattern.replace('*', word), { role, word });
  }
}

const OPENCL_SPELLINGS = ['*', '__*'];
const GNU_SPELLINGS = ['*', '__*', '__*__'];

define('storage', 'typedef static extern auto register _Noreturn');
define('storage', 'kernel', OPENCL_SPELLINGS);
define('storage', 'inline', GNU_SPELLINGS);
define('qualifier', 'const volatile restrict', GNU_SPELLINGS);
define(
  'qualifier',
  'global local constant private generic read_only write_only read_write',
  OPENCL_SPELLINGS,
);
define('basic', 'void bool char short int long half float double unsigned _Complex');
define('basic', 'signed', GNU_SPELLINGS);
KEYWORDS.set('_Bool', { role: 'basic', word: 'bool' });
define('tag', 'struct union enum');
define('attribute', 'attribute', ['__*', '__*__']);
define('typeof', 'typeof', ['__*', '__*__']);
define('other', 'if else while do for switch case default goto break continue return');
define('other', 'sizeof vec_step true false _Static_assert');
define('other', 'alignof', ['_Alignof', '__*', '__*__']);

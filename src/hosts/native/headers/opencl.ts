// The OpenCL headers, made from the API table. Every version's functions are declared, whatever the target version.

import { cPrototype } from '../../../spec/api/c-signature.ts';
import { API, API_NAMES } from '../../../spec/api/index.ts';
import { HANDLE_TYPES, STRUCTS, TYPEDEFS } from '../../../spec/api/types.ts';
import { CL } from '../../../spec/constants.ts';
import { platformHeader } from './platform.ts';

const VERSIONS = [100, 110, 120, 200, 210, 220, 300];

const versionHeader = [
  '#ifndef CL_TARGET_OPENCL_VERSION',
  '#define CL_TARGET_OPENCL_VERSION 300',
  '#endif',
  ...VERSIONS.map((version) => {
    const [major, minor] = String(version);
    return `#if CL_TARGET_OPENCL_VERSION >= ${version}\n#define CL_VERSION_${major}_${minor} 1\n#endif`;
  }),
].join('\n');

const VERSION_PACKING = `
#define CL_NAME_VERSION_MAX_NAME_SIZE 64
typedef struct _cl_name_version { cl_version version; char name[CL_NAME_VERSION_MAX_NAME_SIZE]; } cl_name_version;
#define CL_VERSION_MAJOR(version) ((version) >> 22)
#define CL_VERSION_MINOR(version) ((version) >> 12 & 1023)
#define CL_VERSION_PATCH(version) ((version) & 4095)
#define CL_MAKE_VERSION(major, minor, patch) (((major) & 1023) << 22 | ((minor) & 1023) << 12 | ((patch) & 4095))`;

function structType(name: string, fields: Record<string, string>): string {
  const members = Object.entries(fields).map(([field, type]) =>
    field === 'buffer' ? `union { ${type} buffer; ${type} mem_object; };` : `${type} ${field};`,
  );
  return `typedef struct _${name} { ${members.join(' ')} } ${name};`;
}

function literal(value: number): string {
  return value >= 2 ** 31 ? `0x${value.toString(16)}` : String(value);
}

function apiHeader(): string {
  return [
    '#include <CL/cl_platform.h>',
    ...HANDLE_TYPES.map((type) => `typedef struct _${type} *${type};`),
    ...Object.entries(TYPEDEFS).flatMap(([base, names]) => names.map((name) => `typedef ${base} ${name};`)),
    ...Object.entries(STRUCTS).map(([name, fields]) => structType(name, fields)),
    ...Object.entries(CL).map(([name, value]) => `#define ${name} ${literal(value)}`),
    VERSION_PACKING,
    '#ifdef __cplusplus\nextern "C" {\n#endif',
    ...API_NAMES.map((name) => `${cPrototype(name, API[name])};`),
    '#ifdef __cplusplus\n}\n#endif',
  ].join('\n');
}

/** The names and habits of the two older editions of the C++ bindings, on top of today's. */
const FIRST_BINDINGS = `
#ifdef __CL_ENABLE_EXCEPTIONS
#undef __CL_ENABLE_EXCEPTIONS
#define CL_HPP_ENABLE_EXCEPTIONS
#endif
#undef __NO_STD_VECTOR
#undef __NO_STD_STRING
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#undef CL_TARGET_OPENCL_VERSION
#define CL_HPP_TARGET_OPENCL_VERSION 120
#endif
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 110
#endif
#define CL_HPP_ENABLE_SIZE_T_COMPATIBILITY
#define CL_HPP_ENABLE_PROGRAM_CONSTRUCTION_FROM_ARRAY_COMPATIBILITY
#include <CL/opencl.hpp>
#define VECTOR_CLASS std::vector
namespace cl {
typedef std::string STRING_CLASS;
using compatibility::make_kernel;
}`;

const NO_BINDINGS =
  '#error This build of Syncpoint has no C++ bindings for OpenCL. Add a copy of opencl.hpp to the scenario.';

/** The C headers, by path. */
export function openclHeaders(): Record<string, string> {
  const api = '#include <CL/cl.h>';
  return underBothNames({
    'cl_version.h': versionHeader,
    'cl_platform.h': platformHeader(),
    'cl.h': apiHeader(),
    'opencl.h': api,
    'cl_ext.h': api,
    'cl_gl.h': api,
    'cl_gl_ext.h': api,
  });
}

/** The C++ headers, by path, given the text of Khronos's opencl.hpp if this build has it. */
export function bindingsHeaders(bindings: string | undefined): Record<string, string> {
  return underBothNames({
    'opencl.hpp': bindings ?? NO_BINDINGS,
    'cl2.hpp': '#include <CL/opencl.hpp>',
    'cl.hpp': FIRST_BINDINGS,
  });
}

/** Apple's systems call the folder OpenCL. */
function underBothNames(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, text]) => [
      [`CL/${name}`, `#pragma once\n${text}\n`],
      [`OpenCL/${name}`, `#include <CL/${name}>\n`],
    ]),
  );
}

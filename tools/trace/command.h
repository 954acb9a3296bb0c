// command.h: `golet trace`.
#ifndef GOLET_TOOLS_TRACE_COMMAND_H
#define GOLET_TOOLS_TRACE_COMMAND_H

#define TRACE_USAGE "golet trace [-o PAGE.html] [--perfetto OUT.json] [--text] FILE|TRACE [ARGS]..."

// argv[0] is "trace".
_Noreturn void trace_command(int argc, char **argv);

#endif

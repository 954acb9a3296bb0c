"""gdb commands for a Golet program. Load them with: source golet-gdb.py

info goroutines     lists the goroutines
goroutine ID        shows one's stack; `goroutine all` shows each one's
"""

from typing import Iterator, NamedTuple

import gdb  # type: ignore[import]


class Call(NamedTuple):
    function: str
    file: str
    line: int


def goroutines() -> Iterator[gdb.Value]:
    table = gdb.parse_and_eval("goroutines")
    block_size = int(gdb.parse_and_eval("(int)G_BLOCK"))
    for i in range(int(table["count"])):
        g = table["blocks"][i // block_size][i % block_size]
        if str(g["status"]) != "Gdead":
            yield g


def calls_at(pc: int) -> Iterator[Call]:
    """The call at pc, and then each call that it was inlined into."""
    place, block = gdb.find_pc_line(pc), gdb.block_for_pc(pc)
    while block is not None and place.symtab is not None:
        if block.function is not None:
            if not block.function.name.endswith("-wrapper"):
                yield Call(block.function.name, place.symtab.filename, place.line)
            place = block.function  # an inlined function's symbol has the place of its call
        block = block.superblock


def live_frame(g: gdb.Value) -> "gdb.Frame | None":
    """The newest frame of the thread that is on g's stack, if one is."""
    selected = gdb.selected_thread()
    try:
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            frame = gdb.newest_frame()
            if int(g["stack"]["lo"]) <= int(frame.read_register("sp")) < int(g["stack"]["hi"]):
                return frame
        return None
    finally:
        selected.switch()


def stack_of(g: gdb.Value) -> Iterator[Call]:
    live = live_frame(g) if str(g["status"]) == "Grunning" else None
    frame = g["sp"]["frame"].address
    if live is not None:
        yield from calls_at(live.pc())
        frame = live.read_register("rbp").cast(frame.type)
    while int(frame) != 0:
        yield from calls_at(int(frame["return_address"]) - 1)
        frame = frame["caller"]


def heading(g: gdb.Value) -> str:
    status = str(g["status"])[1:]
    if status == "waiting":
        status = str(g["waitreason"])[len("WAIT_") :].lower().replace("_", " ")
    return f"goroutine {int(g['goid'])} [{status}]"


class InfoGoroutines(gdb.Command):
    """List the goroutines, each with its place in the program."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        for g in goroutines():
            own = (call for call in stack_of(g) if not call.file.startswith("stdlib/"))
            call = next(own, None)
            print(heading(g), f"{call.function} at {call.file}:{call.line}" if call else "")


class Goroutine(gdb.Command):
    """Show a goroutine's stack: goroutine ID, or goroutine all."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        chosen = [g for g in goroutines() if argument in ("all", str(int(g["goid"])))]
        if not chosen:
            raise gdb.GdbError(f"no goroutine {argument}; try: info goroutines")
        for g in chosen:
            print(heading(g) + ":")
            for call in stack_of(g):
                print(f"{call.function}\n\t{call.file}:{call.line}")


InfoGoroutines("info goroutines", gdb.COMMAND_STACK)
Goroutine("goroutine", gdb.COMMAND_STACK)

"""One of three parties that run a schedule of hashloom's on MPyC. It knows no cipher.

The arguments are the party's number and the path of the schedule. The party prints the port on
which it listens, reads its job as one line of JSON, prints its result as another, and ends when
its input does.
"""

import asyncio
import json
import os
import socket
import sys
import threading
import time
from operator import mul
from typing import Any

LOOPBACK = "127.0.0.1"


class LoopbackLoop(asyncio.SelectorEventLoop):
    """Gives MPyC a socket on the loopback address. By itself it listens on every interface."""

    def __init__(self) -> None:
        super().__init__()
        self.listener = socket.create_server((LOOPBACK, 0))
        # asyncio does this only for its own sockets. Without it, small messages wait for 40 ms.
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    async def create_server(self, factory: Any, *_: Any, **__: Any) -> asyncio.Server:  # type: ignore[override]
        return await super().create_server(factory, sock=self.listener)


class SlowLink:
    """Holds each message back before it goes to the socket. The sender does not wait for it."""

    def __init__(self, transport: asyncio.WriteTransport, seconds: float) -> None:
        self.transport, self.seconds = transport, seconds

    def write(self, message: bytes) -> None:
        asyncio.get_running_loop().call_later(self.seconds, self.transport.write, message)


def compute(op: dict[str, Any], values: list[int], schedule: dict[str, Any]) -> int:
    """An operation that needs no message. On Shamir shares, every party adds a public term."""
    p: int = schedule["modulus"]
    if op["op"] == "linear":
        operands = map(values.__getitem__, schedule["operands"][op["operands"]])
        terms = map(mul, schedule["coefficients"][op["coefficients"]], operands)
        return int(sum(terms, op["constant"]) % p)
    public: int = values[op["public"]]
    if op["op"] == "scale":
        return int(public * values[op["value"]] % p)
    return int(pow(public, -1 if op["op"] == "invert" else pow(op["degree"], -1, p - 1), p))


async def evaluate(mpc: Any, field: Any, schedule: dict[str, Any], values: list[int]) -> int:
    """Fills in the values, and returns the number of rounds of messages."""
    exchanges = 0
    for step in schedule["rounds"]:
        for result, op in step["local"]:
            values[result] = compute(op, values, schedule)
        # Both batches are sent before either is awaited, so they share a round.
        batches = []
        if products := step["products"]:
            left, right = ([field(values[it[side]]) for it in products] for side in (1, 2))
            batches.append((products, mpc.schur_prod(left, right)))
        if openings := step["openings"]:
            batches.append((openings, mpc.output([field(values[it[1]]) for it in openings])))
        for ops, pending in batches:
            for op, element in zip(ops, await pending):
                values[op[0]] = int(element.value)
        exchanges += bool(batches)
    return exchanges


async def take_part(mpc: Any, schedule: dict[str, Any], job: dict[str, Any]) -> dict[str, Any]:
    from mpyc.thresha import pseudorandom_share

    for party, port in zip(mpc.parties, job["ports"]):
        party.host, party.port = LOOPBACK, port
    await mpc.start()
    secure = mpc.SecFld(modulus=schedule["modulus"])
    field, randoms = secure.field, schedule["randoms"]
    # Only the first party is told the secrets, and it deals their shares.
    secrets = job["secrets"] or [0] * schedule["inputs"]
    shares = await mpc.gather(mpc.input([secure(it) for it in secrets], senders=0))
    peers = [it.protocol for it in mpc.parties if it.pid != mpc.pid]

    def sent() -> int:
        return sum(it.nbytes_sent for it in peers)

    values = [int(it.value) for it in shares] + [0] * (schedule["values"] - len(shares))
    # A product needs a message from everyone, so the parties start together.
    await mpc.schur_prod([field(0)], [field(0)])
    if job["delay"]:
        for peer in peers:
            peer.transport = SlowLink(peer.transport, job["delay"])
    sent_before, start = sent(), time.perf_counter()
    keys = mpc.prfs(field.order)
    masks = pseudorandom_share(field, len(mpc.parties), mpc.pid, keys, b"masks", len(randoms))
    for index, mask in zip(randoms, masks):
        values[index] = int(mask.value)
    return {
        "rounds": await evaluate(mpc, field, schedule, values),
        "milliseconds": 1000 * (time.perf_counter() - start),
        "bytes": sent() - sent_before,
        "outputs": [values[it] for it in schedule["outputs"]],
    }


def end_with_input() -> None:
    """So that no party outlives hashloom. MPyC's own shutdown unpickles what its peers send."""
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    number, path = sys.argv[1:]
    loop = LoopbackLoop()
    asyncio.set_event_loop(loop)
    # MPyC reads its options and takes the event loop when it is imported.
    sys.argv[1:] = ["-M3", f"-I{number}", "--no-log", "--no-uvloop", "--no-numpy"]
    from mpyc.runtime import mpc

    print(loop.listener.getsockname()[1], flush=True)
    if not (line := sys.stdin.readline()):
        return
    threading.Thread(target=end_with_input, daemon=True).start()
    with open(path, encoding="utf-8") as file:
        schedule = json.load(file)
    print(json.dumps(mpc.run(take_part(mpc, schedule, json.loads(line)))), flush=True)
    # The others may still wait for a message that is in this party's buffer.
    loop.run_forever()


if __name__ == "__main__":
    main()

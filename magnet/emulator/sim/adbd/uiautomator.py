"""uiautomator2's on-device server: JSON-RPC over HTTP on port 9008, and its ways of failing."""

import http.client
import io
import json
from http import HTTPStatus

from magnet.emulator.sim.adbd.rpc import JavaError, Rpc
from magnet.emulator.sim.adbd.transport import Stream
from magnet.emulator.sim.faults import FaultKind
from magnet.emulator.sim.system import System


def serve_http(system: System, stream: Stream) -> None:
    """Answer the one request that a stream carries."""
    reader = io.BufferedReader(stream)
    request_line = reader.readline()
    body = reader.read(int(http.client.parse_headers(reader).get("Content-Length", 0)))
    match request_line.split()[:2]:
        case [b"GET", b"/ping"]:
            stream.send(_response(b"pong"))
        case [b"GET", b"/stop"]:
            system.stop_automation()
            stream.send(_response(b"Server stopped!!!"))
        case [b"POST", b"/jsonrpc/0"]:
            _serve_call(system, stream, body)
        case _:
            stream.send(_response(b"Not Found", HTTPStatus.NOT_FOUND))


def _serve_call(system: System, stream: Stream, body: bytes) -> None:
    try:
        request = json.loads(body)
        method = str(request["method"])
    except (ValueError, LookupError, TypeError):
        stream.send(_response(_json(None, error={"code": -32700, "message": "JSON parse error"})))
        return

    def strikes(fault: FaultKind) -> bool:
        return system.faults.strikes(fault, method)

    if strikes(FaultKind.RPC_HANG):
        stream.ended.wait()
        return
    rpc = Rpc(system, stream.ended)
    try:
        result = rpc.call(method, list(request.get("params") or ()))
        if rpc.acted and strikes(FaultKind.DEAD_OBJECT):
            raise JavaError("android.os.DeadObjectException")
        reply = _json(request.get("id"), result=result)
    except JavaError as error:
        trace = f"{error}\n\tat com.wetest.uia2.stub.AutomatorServiceImpl.{method}"
        reply = _json(
            request.get("id"), error={"code": error.code, "message": str(error), "data": trace}
        )

    if strikes(FaultKind.VANISH_RPC) or (rpc.acted and strikes(FaultKind.VANISH_ACTION)):
        stream.connection.drop()
    elif rpc.acted and strikes(FaultKind.HTTP_500):
        stream.send(_response(b"", HTTPStatus.INTERNAL_SERVER_ERROR))
    elif strikes(FaultKind.CUT_BODY):
        stream.send(_response(reply)[: -len(reply) // 2])
    elif not (method == "pasteClipboard" and strikes(FaultKind.DROP_AFTER_PASTE)):
        stream.send(_response(reply))


def _json(request_id: object, **outcome: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": request_id, **outcome}).encode()


def _response(body: bytes, status: HTTPStatus = HTTPStatus.OK) -> bytes:
    head = f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Length: {len(body)}\r\n"
    return head.encode() + b"Connection: close\r\n\r\n" + body

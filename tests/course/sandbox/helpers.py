import ast

import psutil


def get_result_value(result):
    """Return the value of a cell's last expression."""
    assert result.finished, result
    return ast.literal_eval(result.outputs[-1]["data"]["text/plain"])


def get_stream_text(result):
    return "".join(output.get("text", "") for output in result.outputs)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False

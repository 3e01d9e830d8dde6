import pytest


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """`upload(user, name, data)` sends a file in two parts, as the browser sends a large one."""
    monkeypatch.chdir(tmp_path)

    def send(user, name, data):
        data = data.encode() if isinstance(data, str) else data
        half = len(data) // 2
        for start, part in [(0, data[:half]), (half, data[half:])]:
            about = {"name": name, "size": len(data), "start": start}
            user.widget.upload._handle_custom_msg(about, [memoryview(part)])
        return user.check()

    return send

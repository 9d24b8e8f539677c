"""The package in its process: signals, forks, the exit, and a machine without a driver."""

import os
import pty
import signal
import subprocess
import termios

import pytest
from built import ENVIRONMENT, TIMEOUT, run, script

ENDLESS_CALLS = {
    "render": "renderer.render(noisy_scene(), **ENDLESS)",
    "stream": "list(renderer.stream([noisy_scene()] * 3, **ENDLESS))",
    "batch": "angara.render_batch(renderer, noisy_scene(), 'a.png', **ENDLESS)",
}


def test_ctrl_c_raises_and_leaves_the_renderer_usable(tmp_path):
    code = f"""
        import os, signal, threading
        renderer = angara.Renderer()
        renderer.render(noisy_scene(), **SMALL)
        for call in lambda: {", lambda: ".join(ENDLESS_CALLS.values())}:
            try:
                threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
                call()
            except KeyboardInterrupt:
                print(round(renderer.render(wall_scene(3), **SMALL).rgb.mean()))
    """
    assert run(script(tmp_path, code), tmp_path).stdout.split() == ["3", "3", "3"]


def test_a_terminal_shows_a_bar_and_ctrl_c_ends_the_script(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = script(tmp_path, "angara.Renderer().render(noisy_scene(), **ENDLESS)")
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT) == -signal.SIGINT
    os.close(screen)
    assert b"Rendering" in shown


def test_a_notebook_gets_a_bar_and_a_pipe_none(tmp_path):
    code = """
        renderer = angara.Renderer()
        renderer.render(noisy_scene(), **ENDLESS, time_limit=0.5)
        print("now in a notebook", file=sys.stderr)
        sys.modules["ipykernel"] = sys
        renderer.render(noisy_scene(), **ENDLESS, time_limit=0.5)
    """
    in_pipe, in_notebook = run(script(tmp_path, code), tmp_path).stderr.split("now in a notebook")
    assert in_pipe == "" and "%|" in in_notebook


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_the_interpreter_exits_cleanly_while_a_daemon_thread_renders(tmp_path, call):
    code = f"""
        import threading, time
        renderer = angara.Renderer()
        threading.Thread(target=lambda: {ENDLESS_CALLS[call]}, daemon=True).start()
        time.sleep(0.5)
        print("done", end="")
        sys.exit(7)
    """
    result = run(script(tmp_path, code), tmp_path, status=7)
    assert (result.stdout, result.stderr) == ("done", "")


def test_the_interpreter_exits_cleanly_while_the_kernels_compile(tmp_path):
    code = """
        session = angara.Session(cache_directory="empty")
        session.restart(noisy_scene(), **SMALL)
        session.wait_for(0.5)
    """
    assert run(script(tmp_path, code), tmp_path, POCL_CACHE_DIR=str(tmp_path / "pocl")).stderr == ""


def test_spawned_workers_render_and_forked_ones_render_or_say_why_not(tmp_path):
    code = """
        import multiprocessing

        def brightness(radiance):
            try:
                return round(angara.Renderer().render(wall_scene(radiance), **SMALL).rgb.mean())
            except angara.DeviceError as error:
                return "spawn" in str(error)

        def in_worker(method, radiance):
            with multiprocessing.get_context(method).Pool(1) as pool:
                return pool.apply(brightness, [radiance])

        if __name__ == "__main__":
            wall_scene()
            print(in_worker("fork", 2), brightness(3), in_worker("fork", 4), in_worker("spawn", 5))
    """
    assert run(script(tmp_path, code), tmp_path).stdout.split() == ["2", "3", "True", "5"]


def test_a_fork_can_read_images_and_drop_a_running_session(tmp_path):
    code = """
        import gc, os
        renderer, session = angara.Renderer(), angara.Session()
        image = renderer.render(wall_scene(2), **SMALL)
        image.save("a.exr")
        session.restart(noisy_scene(), **ENDLESS)
        stream = renderer.stream([])
        if os.fork() == 0:
            try:
                renderer.render(wall_scene(), **SMALL)
            except angara.DeviceError:
                stream.close()
                renderer.close()
                del renderer, session
                gc.collect()
                sys.exit(round(image.rgb.mean()))
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert run(script(tmp_path, code), tmp_path).stdout == "2\n"


def test_without_a_driver_the_error_says_what_to_install(tmp_path):
    (tmp_path / "vendors").mkdir()
    code = """
        print(angara.list_devices())
        angara.Renderer()
    """
    result = run(script(tmp_path, code), tmp_path, status=1, OCL_ICD_VENDORS=str(tmp_path / "vendors"))
    assert result.stdout == "[]\n"
    assert "angara.DeviceError: there is no OpenCL device" in result.stderr and "pocl-opencl-icd" in result.stderr

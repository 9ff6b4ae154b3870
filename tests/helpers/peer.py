"""Installed nodes, and a node in this process that plays the driver, the proposer and the person."""

import subprocess
import time
from contextlib import contextmanager

import rclpy
from rcl_interfaces.srv import ListParameters
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from procagent.bringup.graph import NODES
from procagent_fsm.formats.task_lookup import load_task
from procagent_msgs.action import RunProcedure
from procagent_msgs.msg import (
    Candidates,
    Procedure,
    ProposerStatus,
    Speech,
    TaskEvent,
    TaskState,
    Utterance,
)
from procagent_runtime.ros import names, qos
from procagent_runtime.ros.stamps import to_stamp

from .support import ROOT, new_namespace, observations


class Peer:
    def __init__(self, node, executor, processes, env):
        self.node, self.executor, self.processes, self._env = node, executor, processes, env
        self.states = self.hear(TaskState, names.STATE, qos.LATCHED)
        self.events = self.hear(TaskEvent, names.EVENTS)
        self.speech, self.said = [], []  # what `heard` has not yet taken, and all of it
        node.create_subscription(Speech, names.SPEECH, self._on_speech, qos.TRANSCRIPT)
        self.procedures = self.hear(Procedure, names.PROCEDURE, qos.LATCHED)
        self.candidates = node.create_publisher(Candidates, names.CANDIDATES, qos.EVENTS)
        self.ready = node.create_publisher(ProposerStatus, names.PROPOSER_STATUS, qos.LATCHED)
        self.utterances = node.create_publisher(Utterance, names.UTTERANCE, qos.EVENTS)
        self.runs = ActionClient(node, RunProcedure, names.RUN)
        self.feedback, self.t_s = [], 1000.0
        self._ping = node.create_client(ListParameters, "task_model/list_parameters")

    def _on_speech(self, message):
        self.speech.append(message)
        self.said.append(message)

    def hear(self, kind, topic, profile=qos.EVENTS):
        heard = []
        self.node.create_subscription(kind, topic, heard.append, profile)
        return heard

    def wait(self, condition, timeout_s=90):
        deadline = time.monotonic() + timeout_s
        while not (value := condition()):
            assert time.monotonic() < deadline, [message.text for message in self.speech]
            assert not [process.args for process in self.processes if process.poll()]
            self.executor.spin_once(timeout_sec=0.05)
        return value

    def result(self, future):
        self.wait(future.done)
        return future.result()

    def call(self, kind, name, **fields):
        client = self.node.create_client(kind, name)
        self.wait(client.service_is_ready)
        return self.result(client.call_async(kind.Request(**fields)))

    def send(self, task):
        self.wait(lambda: self.runs.server_is_ready() and self.states and self.candidates.get_subscription_count())
        return self.result(self.runs.send_goal_async(RunProcedure.Goal(task=task), self.feedback.append))

    def start(self, task):
        self.procedures.clear()
        goal = self.send(task)
        self.procedure, self.run_id = load_task(task).procedure, self.wait(lambda: self.procedures)[-1].run_id
        self.ready.publish(ProposerStatus(status=ProposerStatus.READY, run_id=self.run_id))
        self.wait(lambda: (self.states[-1].run_id, self.states[-1].status) == (self.run_id, TaskState.RUNNING))
        return goal

    def show(self, *script):
        """Faster than real time: the task model goes by the stamps."""
        for i, seen in enumerate(observations(self.procedure, script, self.t_s)):
            if i % 5 == 0:
                message = Candidates(run_id=self.run_id, steps=list(self.procedure.labels), scores=seen.scores[:-1])
                message.header.stamp, message.nothing_score = to_stamp(seen.t_s), seen.scores[-1]
                self.candidates.publish(message)
                self._keep_pace()
        self.t_s += sum(seconds for _, seconds in script)

    def _keep_pace(self):
        """The task model takes one message from each queue in turn, so with a request for each, none overflows."""
        answered, end_s = self._ping.call_async(ListParameters.Request()), time.monotonic() + 1
        self.wait(lambda: answered.done() or time.monotonic() > end_s)

    def heard(self, words):
        """Waits for the agent to say this, and forgets all that it said up to then."""
        at = self.wait(lambda: [i + 1 for i, message in enumerate(self.speech) if words in message.text])[0]
        text = self.speech[at - 1].text
        del self.speech[:at]
        return text

    def say(self, text, reply):
        self.wait(self.utterances.get_subscription_count)
        self.utterances.publish(Utterance(text=text))
        return self.heard(reply)

    def linger(self, seconds):
        end_s = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end_s)

    def process(self, name):
        return next(process for process in self.processes if process.args[0].name == name)

    def crash(self, *names, away_s=0):
        """Kills those nodes, and starts them again as a launcher would."""
        victims = [self.process(name) for name in names]
        for process in victims:
            process.kill()
            process.wait()
            self.processes.remove(process)
        time.sleep(away_s)
        self.processes += [subprocess.Popen(process.args, env=self._env) for process in victims]

    def count(self, step):
        return next(row.begun for row in self.states[-1].steps if row.id == step)


@contextmanager
def graph(env=None, namespace=None, **parameters):
    """The named nodes, started as `ros2 run` would start them."""
    namespace = f"/{namespace or new_namespace()}"
    packages = {node: package for package, node, _ in NODES}
    processes = []
    for name, values in parameters.items():
        executable = ROOT / "install" / packages[name] / "lib" / packages[name] / name
        options = [word for key, value in values.items() for word in ("-p", f"{key}:={value}")]
        processes.append(subprocess.Popen([executable, "--ros-args", "-r", f"__ns:={namespace}", *options], env=env))
    context = rclpy.Context()
    rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor(context=context)
    peer = Peer(rclpy.create_node("peer", namespace=namespace, context=context), executor, processes, env)
    executor.add_node(peer.node)
    try:
        yield peer
    finally:
        for process in processes:
            process.terminate()
        statuses = [process.wait(20) for process in processes]
        executor.shutdown()
        peer.runs.destroy()
        peer.node.destroy_node()
        context.shutdown()
    assert statuses == [0] * len(processes), statuses

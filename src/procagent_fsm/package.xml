<?xml version="1.0"?>
<package format="3">
  <name>procagent_fsm</name>
  <version>0.1.0</version>
  <description>ProcAgent's procedure model, rules and trackers, and the task_model node</description>
  <maintainer email="maintainers@procagent.invalid">ProcAgent maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>procagent_msgs</exec_depend>
  <exec_depend>procagent_runtime</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-psutil</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-transitions</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

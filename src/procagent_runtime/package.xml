<?xml version="1.0"?>
<package format="3">
  <name>procagent_runtime</name>
  <version>0.1.0</version>
  <description>Profiles, models and ROS plumbing shared by the ProcAgent nodes</description>
  <maintainer email="maintainers@procagent.invalid">ProcAgent maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>procagent_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-opencv</exec_depend>
  <exec_depend>python3-pil</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-filelock</exec_depend>
  <exec_depend>python3-psutil</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>

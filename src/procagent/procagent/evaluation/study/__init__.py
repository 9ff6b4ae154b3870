"""The evaluation of the ProcAgent paper's section 5: configurations, played over labelled inputs."""

# A harness that trims a prompt or renders it as a template would change this.
layout: "\n  {{ preamble }}\n\n{{ '{{ id }} {prompt}' }}\r\n{{ initial_state }}\n{{ instruction }} \n\n"

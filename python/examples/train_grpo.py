"""Trains a small model for a few GRPO steps on fresh problems. It runs on a CPU, and reports to no service.

    pip install ".[trl]"
    python python/examples/train_grpo.py

It shows the parts working together. So few steps teach the model next to nothing.
"""

import argparse
import json
import os
import tempfile

import scenc
import scenc.trl

# TRL otherwise tells the Hugging Face Hub of each trainer that is made.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# GRPO learns only where some replies are right and some wrong, and the shipped suites are too hard for this model.
COIN = {
    "suite.yaml": "{edition: 2, name: coin, version: 1.0.0, licence: Apache-2.0, languages: [en]}",
    "contract.scn": """
        contract coin {
          state { heads: bool = true }
          op flip() { set heads = not heads }
          op look() { }
          fn shows_heads() -> bool = heads
          generate {
            1: flip()
            1: look()
            1: ask shows_heads()
          }
        }
        scenario one-flip { family flips; flip(); ask shows_heads() }
    """,
    "templates/en.yaml": """
        rules: {flipping: A flip turns the coin over. Looking changes nothing.}
        operations: {flip: flip the coin, look: look at the coin}
        questions: {shows_heads: "Does the coin show heads now?"}
    """,
}
REPLIES_PER_PROMPT = 8


def solved_examples(suite: scenc.Suite) -> list[dict[str, str]]:
    """Two earlier turns, from which the model picks up the form of an answer."""
    messages = []
    for item in suite.dataset(size=2, steps=2):
        messages.append({"role": "user", "content": item["prompt"]})
        messages.append({"role": "assistant", "content": json.dumps(item["expected_state"])})
    return messages


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a small model for a few GRPO steps.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--training-steps", type=int, default=3)
    arguments = parser.parse_args()

    # The Hub's client reads the variable above when it is imported.
    from trl import GRPOConfig, GRPOTrainer

    suite = scenc.from_sources(COIN)
    examples = solved_examples(suite)
    problems = scenc.trl.dataset(suite.dataset(seed=1, steps=(3, 5)))

    with tempfile.TemporaryDirectory() as output:
        settings = GRPOConfig(
            output_dir=output,
            max_steps=arguments.training_steps,
            num_generations=REPLIES_PER_PROMPT,
            per_device_train_batch_size=REPLIES_PER_PROMPT,
            max_completion_length=10,
            learning_rate=1e-6,
            logging_steps=1,
            use_cpu=True,
            bf16=False,
            report_to="none",
            save_strategy="no",
            disable_tqdm=True,
        )
        trainer = GRPOTrainer(
            model=arguments.model,
            args=settings,
            train_dataset=problems.map(lambda row: {"prompt": examples + row["prompt"]}),
            reward_funcs=scenc.trl.Reward(suite),
        )
        trainer.train()

    for log in trainer.state.log_history:
        if "reward" in log:
            print(f"step {log['step']}: mean reward {log['reward']:.3f}, gradient norm {log['grad_norm']:.2f}")


if __name__ == "__main__":
    main()

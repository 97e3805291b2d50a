"""TRL's own trainer on a tiny random model, with Qwen3's chat template. Only the generations are scripted."""

import json
import re
from typing import NamedTuple

from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_chat_template

import scenc.trl

MESSAGE = re.compile(r"<\|im_start\|>(\w+)\n(.*?)<\|im_end\|>", re.DOTALL)
CALL = re.compile(r'<tool_call>\n\{"name": "(\w+)"')
RESULT = re.compile(r"<tool_response>\n(.*)\n</tool_response>", re.DOTALL)
# Each rollout signs its messages, since the trainer does not say which one it asks for.
SIGNATURE = re.compile(r"<think>\nagent (\d)")


class Step(NamedTuple):
    rewards: list[float]
    gradient_norm: float
    prompt: str


def byte_tokenizer():
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({letter: at for at, letter in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, eos_token="<|im_end|>", pad_token="<|endoftext|>", chat_template=qwen3_chat_template
    )


def messages_in(text):
    messages = []
    for role, content in MESSAGE.findall(text):
        if result := RESULT.fullmatch(content):
            messages.append({"role": "tool", "name": CALL.search(messages[-1]["content"])[1], "content": result[1]})
        else:
            messages.append({"role": role, "content": content})
    return messages


def as_generated(message, agent_number):
    text = f"<think>\nagent {agent_number}\n</think>\n\n{message['content'] or ''}"
    for call in (call["function"] for call in message.get("tool_calls", [])):
        text += f'<tool_call>\n{{"name": {json.dumps(call["name"])}, "arguments": {call["arguments"]}}}\n</tool_call>'
    return text + "<|im_end|>"


def train_one_step(data, agents):
    tokenizer = byte_tokenizer()
    prompts, rewards = [], []

    class Scripted(GRPOTrainer):
        def _generate_single_turn(self, prompt_ids, images, num_generations):
            generations = []
            for position, text in enumerate(tokenizer.batch_decode(prompt_ids)):
                prompts.append(text)
                number = int(signed[1]) if (signed := SIGNATURE.search(text)) else position
                generations.append(tokenizer.encode(as_generated(agents[number](messages_in(text)), number)))
            return generations, None, None

        def _calculate_rewards(self, *arguments):
            found = super()._calculate_rewards(*arguments)
            rewards.extend(found[:, 0].tolist())
            return found

    sizes = {"hidden_size": 8, "intermediate_size": 8, "head_dim": 4, "num_attention_heads": 1}
    model = Qwen3ForCausalLM(
        Qwen3Config(vocab_size=len(tokenizer), num_hidden_layers=1, num_key_value_heads=1, **sizes)
    )
    settings = GRPOConfig(
        output_dir="trained",
        max_steps=1,
        num_generations=len(agents),
        per_device_train_batch_size=len(agents),
        max_completion_length=4000,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to="none",
        save_strategy="no",
    )
    trainer = Scripted(
        model=model,
        processing_class=tokenizer,
        args=settings,
        train_dataset=scenc.trl.dataset(data),
        environment_factory=scenc.trl.environment_factory(data),
        reward_funcs=scenc.trl.Reward(data),
    )
    trainer.train()
    return Step(rewards, trainer.state.log_history[0]["grad_norm"], prompts[0])

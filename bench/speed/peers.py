"""The Python contenders of bench/speed.js: `peers.py ROLE MODEL THREADS`. Requests and answers are lines of JSON."""

import json
import resource
import sys
import tempfile
import time

import torch
import transformers

role, folder, threads = sys.argv[1], sys.argv[2], int(sys.argv[3])
torch.set_num_threads(threads)
answers, sys.stdout = sys.stdout, sys.stderr
tokenizer = transformers.AutoTokenizer.from_pretrained(folder)


def say(**answer):
    print(json.dumps(answer | {"peakBytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}), file=answers, flush=True)


def serve(answer):
    for line in sys.stdin:
        request, began = json.loads(line), time.perf_counter()
        say(**answer(request), seconds=time.perf_counter() - began)


def is_bf16_faster():
    def seconds(kind):
        x = torch.ones(512, 512, dtype=kind)
        x @ x
        began = time.perf_counter()
        x @ x
        return time.perf_counter() - began

    return seconds(torch.bfloat16) < seconds(torch.float32)


def first_pieces(encoded):
    owners = encoded.word_ids()
    return [at for at, word in enumerate(owners) if word is not None and word != owners[at - 1]]


def tagger():
    """Gives each word the best tag of its first piece."""
    if role == "tag-onnx":
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(f"{folder}/onnx/model_quantized.onnx", options)
        score = lambda batch: session.run(None, {name: batch[name].numpy() for name in ("input_ids", "attention_mask")})[0]
    else:
        kind = torch.bfloat16 if role == "tag-best" and is_bf16_faster() else torch.float32
        model = transformers.AutoModelForTokenClassification.from_pretrained(folder, dtype=kind)
        score = torch.inference_mode()(lambda batch: model(**batch).logits.float().numpy())
    names = transformers.AutoConfig.from_pretrained(folder).id2label

    def tag(request):
        encoded = [tokenizer(words, is_split_into_words=True, truncation=True) for words in request["sentences"]]
        length = lambda index: len(encoded[index].input_ids)
        batches = []
        for index in range(len(encoded)) if role == "tag-stock" else sorted(range(len(encoded)), key=length):
            last = batches[-1] if batches else None
            # The example takes 8 at a time, as they come. The others take those of about one length, up to 1,024 pieces.
            fits = last and (len(last) < 8 if role == "tag-stock" else length(index) <= 1.15 * length(last[0]) and (len(last) + 1) * length(index) <= 1024)
            last.append(index) if fits else batches.append([index])
        tags = [None] * len(encoded)
        for batch in batches:
            best = score(tokenizer.pad([dict(encoded[index]) for index in batch], return_tensors="pt")).argmax(-1)
            for row, index in zip(best, batch):
                tags[index] = [names[int(tag)] for tag in row[first_pieces(encoded[index])]]
        return {"tags": tags, "pieces": sum(map(length, range(len(encoded))))}

    return tag


def features(rows, tags):
    for row in rows:
        encoded = tokenizer(row["words"], is_split_into_words=True, truncation=True)
        labels = [-100] * len(encoded.input_ids)
        for at in first_pieces(encoded):
            labels[at] = tags.index(row["tags"][encoded.word_ids()[at]])
        yield dict(encoded, labels=labels)


def new_model(tags):
    return transformers.AutoModelForTokenClassification.from_pretrained(folder, num_labels=len(tags), ignore_mismatched_sizes=True)


def stepper():
    """One step of the example's training: its padding, clipping and optimiser."""
    tags = json.loads(sys.argv[4])
    model = new_model(tags).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=5e-5, fused=True)

    def step(request):
        batch = transformers.DataCollatorForTokenClassification(tokenizer)(list(features(request["rows"], tags)))
        model(**batch).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        return {"pieces": int(batch["attention_mask"].sum())}

    return step


def fit(request):
    """A whole run of `Trainer`, which tells each epoch's dev F1."""
    from seqeval.metrics import f1_score

    tags = request["tags"]

    def measure(prediction):
        pairs = [(gold[gold >= 0], scores.argmax(-1)[gold >= 0]) for scores, gold in zip(prediction.predictions, prediction.label_ids)]
        f1 = f1_score(*([[tags[tag] for tag in pair[side]] for pair in pairs] for side in (0, 1)))
        say(f1=f1)
        return {"f1": f1}

    transformers.set_seed(0)
    model, dev = new_model(tags), list(features(request["dev"], tags))
    settings = {}
    if role == "fit-best":
        settings = dict(per_device_train_batch_size=16, train_sampling_strategy="group_by_length", optim="adamw_torch_fused", bf16=is_bf16_faster())
        dev.sort(key=lambda row: len(row["input_ids"]))
    with tempfile.TemporaryDirectory() as out:
        arguments = transformers.TrainingArguments(out, eval_strategy="epoch", save_strategy="no", use_cpu=True, report_to="none", **settings)
        collator = transformers.DataCollatorForTokenClassification(tokenizer)
        transformers.Trainer(model, arguments, collator, list(features(request["train"], tags)), dev, compute_metrics=measure).train()
    return {}


serve({"tag": tagger, "step": stepper, "fit": lambda: fit}[role.split("-")[0]]())

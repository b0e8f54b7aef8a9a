"""The encoder and its heads.

A pretrained BERT is cut in two. The lower layers read word pieces and guess the section, which is all that most
sentences without a sign need. The upper layers read whole words, a third fewer than the pieces. Their narrow word
vectors are what a site stores; the heads work from those alone, so they can be run again when a label changes.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from annotation.scheme import BUILT_IN
from pipeline.engine.contextual.inputs import CLASSES, ROLES, SHAPES, TAGS, WORD_WIDTH
from vignettes.document import SECTIONS

PRETRAINED = "intfloat/e5-small-v2"
LOWER, UPPER = 3, 7  # layers
WIDTH, HEAD_WIDTH = 384, 128
NEAR = 16  # distances past this are not told apart
NEVER = -1e4


class Dropout(nn.Module):
    """Dropout that cuts its masks from one long one, since drawing them costs a CPU as much as a layer."""

    def __init__(self, rate: float = 0.1) -> None:
        super().__init__()
        self.rate = rate
        self.noise = torch.empty(0)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        if len(self.noise) < 2 * x.numel():
            self.noise = ((torch.rand(4 * x.numel()) > self.rate) / (1 - self.rate)).bfloat16()
        start = int(torch.randint(len(self.noise) - x.numel(), ()))
        return x * self.noise[start : start + x.numel()].view(x.shape)


class Norm(nn.LayerNorm):
    def forward(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.normalized_shape, self.weight.to(x.dtype), self.bias.to(x.dtype), self.eps)


class Layer(nn.Module):
    """BERT's layer, with a learned bias for distance. Attention is written out: torch's trains slowly on a CPU."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.heads = width // 32
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.attended, self.fed = Norm(width, 1e-12), Norm(width, 1e-12)
        self.distance = nn.Parameter(torch.zeros(self.heads, 2 * NEAR + 1))
        self.drop = Dropout()

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        count, length, width = x.shape
        queries, keys, values = self.qkv(x).view(count, length, 3, self.heads, 32).permute(2, 0, 3, 1, 4).unbind()
        places = torch.arange(length)
        bias = 4 * self.distance[:, (places - places[:, None]).clamp(-NEAR, NEAR) + NEAR]
        scores = queries @ keys.transpose(2, 3) * 32**-0.5 + bias + (1 - present[:, None, None]) * NEVER
        mixed = (scores.softmax(-1) @ values).transpose(1, 2).reshape(count, length, width)
        x = self.attended(x + self.drop(self.mix(mixed)))
        return self.fed(x + self.drop(self.narrow(functional.gelu(self.widen(x)))))

    def copy(self, bert: nn.Module) -> None:
        attention = bert.attention.self
        parts = [attention.query.state_dict(), attention.key.state_dict(), attention.value.state_dict()]
        self.qkv.load_state_dict({name: torch.cat([part[name] for part in parts]) for name in parts[0]})
        self.mix.load_state_dict(bert.attention.output.dense.state_dict())
        self.attended.load_state_dict(bert.attention.output.LayerNorm.state_dict())
        self.widen.load_state_dict(bert.intermediate.dense.state_dict())
        self.narrow.load_state_dict(bert.output.dense.state_dict())
        self.fed.load_state_dict(bert.output.LayerNorm.state_dict())


def mean(x: Tensor, present: Tensor) -> Tensor:
    return (x * present[..., None]).sum(1) / present.sum(1, keepdim=True)


class Lower(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pieces, self.places = nn.Embedding(30522, WIDTH).requires_grad_(False), nn.Embedding(512, WIDTH)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, WIDTH), freeze=False)
        self.norm, self.drop = Norm(WIDTH, 1e-12), Dropout()
        self.layers = nn.ModuleList(Layer(WIDTH, 4 * WIDTH) for _ in range(LOWER))
        self.section = nn.Linear(WIDTH, len(SECTIONS))

    def forward(self, ids: Tensor, shapes: Tensor, pooling: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's state, with one before and one after the sentence; and the section's scores."""
        x = self.pieces(ids) + self.places(torch.arange(ids.shape[1]).clamp(max=511)) + self.shapes(shapes)
        x = self.drop(self.norm(x.bfloat16() if self.training else x))
        present = (ids > 0).float()
        for layer in self.layers:
            x = layer(x, present)
        return pooling @ x, self.section(mean(x, present))


class Upper(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(WIDTH, 4 * WIDTH) for _ in range(UPPER))
        self.drop = Dropout()
        self.vector, self.norm = nn.Linear(WIDTH, WORD_WIDTH), Norm(WORD_WIDTH)
        self.tag, self.section = nn.Linear(WIDTH, len(TAGS)), nn.Linear(WIDTH, len(SECTIONS))
        self.finding = nn.Linear(WIDTH, 3)  # outside a finding, its first word, a later word

    def forward(self, states: Tensor, present: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each word's vector, tag scores and finding scores; and the section's scores."""
        for layer in self.layers:
            states = layer(states, present)
        states = self.drop(states)
        words = states[:, 1:-1]
        return self.norm(self.vector(words)), self.tag(words), self.finding(words), self.section(mean(states, present))


class Focus(nn.Module):
    """Reads a sentence's word vectors again, from the point of view of a few of its words."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.word, self.query = nn.Linear(3 * WORD_WIDTH, HEAD_WIDTH), nn.Linear(4 * WORD_WIDTH, 2 * HEAD_WIDTH)
        self.offset = nn.Embedding.from_pretrained(0.3 * torch.randn(4 * NEAR + 1, HEAD_WIDTH), freeze=False)
        self.layers = nn.ModuleList(Layer(HEAD_WIDTH, 2 * HEAD_WIDTH) for _ in range(layers))

    def forward(self, vectors: Tensor, present: Tensor, focus: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The words' new states, the focus's own, and each word's distance from the focus."""
        places, first, last = torch.arange(vectors.shape[1]), focus[:, :1], focus[:, 1:]
        offsets = (places - first).clamp(max=0) + (places - last).clamp(min=0)
        vectors = vectors * present[..., None].to(vectors.dtype)
        edges = torch.stack([places == at for at in (first - 1, first, last, last + 1)], 1).to(vectors.dtype)
        shift, gain = self.query((edges @ vectors).flatten(1))[:, None].chunk(2, -1)
        wide = functional.pad(vectors, (0, 0, 1, 1))
        words = self.word(torch.cat([wide[:, :-2], vectors, wide[:, 2:]], -1))
        x = words * (1 + gain) + shift + self.offset(offsets.clamp(-2 * NEAR, 2 * NEAR) + 2 * NEAR).to(words.dtype)
        for layer in self.layers:
            x = layer(x, present)
        return x, mean(x, (offsets == 0).float()), offsets


class SignHead(nn.Module):
    """Scores a sign's class with the far ends of its spans, as class + left end + right end + the two ends' fit.

    A side that a class lacks ends on the sign's own first word, and a class of single words ends beside the sign.
    """

    def __init__(self) -> None:
        super().__init__()
        self.focus = Focus(1)
        self.label = nn.Linear(HEAD_WIDTH, len(CLASSES))
        self.end, self.end_by_class = nn.Linear(HEAD_WIDTH, 1), nn.Linear(HEAD_WIDTH, 2 * len(CLASSES))
        self.fit = nn.Linear(HEAD_WIDTH, 32)
        sides = [[side in BUILT_IN[name].sides for name in CLASSES] for side in ("left", "right")]
        one_word = torch.tensor([[name in ("CLN", "CLA", "CLV")] for name in CLASSES]).float()
        self.register_buffer("one_word", one_word, persistent=False)
        self.temperature = 1.0  # set once training is over
        self.register_buffer("sides", torch.tensor(sides)[..., None].float(), persistent=False)

    def forward(self, vectors: Tensor, present: Tensor, focus: Tensor) -> tuple[Tensor, ...]:
        """The sign's vector; scores by class and left end, by class and right end, and by both ends."""
        x, sign, offsets = self.focus(vectors, present, focus)
        ends = (3 * self.end(x).float() + self.end_by_class(x).float()).transpose(1, 2)
        left, right = ends.chunk(2, 1)
        own = (torch.arange(x.shape[1]) == focus[:, :1]).float()[:, None]
        before, after = (((way * offsets > 0).float() * present)[:, None] for way in (-1, 1))
        before, after = (side * (1 - self.one_word * (offsets.abs() > 1)[:, None]) for side in (before, after))
        left = left * self.sides[0] + NEVER * (1 - torch.lerp(own, before, self.sides[0]))
        right = right * self.sides[1] + NEVER * (1 - torch.lerp(own, after, self.sides[1]))
        a, b = self.fit(x).chunk(2, -1)
        fit = 4 * torch.tanh((a @ b.transpose(1, 2)).float() / 16)
        return sign, *(scores / self.temperature for scores in (left + self.label(sign)[..., None], right, fit))


class FindingHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.focus = Focus(2)
        self.role = nn.Linear(HEAD_WIDTH, 1 + 2 * len(ROLES))  # none; then each role's first word and later word
        self.denial = nn.Linear(HEAD_WIDTH, 1)

    def forward(self, vectors: Tensor, present: Tensor, focus: Tensor) -> tuple[Tensor, Tensor]:
        """Scores for each word's role in the finding's rows, and for the finding's being denied."""
        x, finding, _ = self.focus(vectors, present, focus)
        return 2 * self.role(x), 2 * self.denial(finding)[:, 0]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.lower, self.upper, self.signs, self.findings = Lower(), Upper(), SignHead(), FindingHead()
        # Treebanks bracket noun phrases in their own way. The sign head sees this added to their word vectors.
        self.treebank = nn.Parameter(torch.zeros(WORD_WIDTH))

    @classmethod
    def pretrained(cls) -> "Network":
        network, bert = cls(), AutoModel.from_pretrained(PRETRAINED)
        lower, embeddings = network.lower, bert.embeddings
        lower.pieces.load_state_dict(embeddings.word_embeddings.state_dict())
        places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
        lower.places.load_state_dict({"weight": places})
        lower.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        for layer, source in zip([*lower.layers, *network.upper.layers], bert.encoder.layer, strict=False):
            layer.copy(source)
        return network

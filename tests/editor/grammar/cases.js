// Each case is a line in which `«KIND text»` marks a token and the kind of scope that it must get.

const scopes = {
  keyword: /^(keyword\.(control|other|operator\.word)|storage)\./,
  operator: /^keyword\.operator\./,
  label: /^entity\.name\.section\./,
  type: /^entity\.name\.type\./,
  builtin: /^support\.type\./,
  function: /^entity\.name\.function\./,
  name: /^variable\.other\.scenc$/,
  field: /^variable\.other\.property\./,
  member: /^variable\.other\.enummember\./,
  parameter: /^variable\.parameter\./,
  number: /^constant\.numeric\./,
  unit: /^support\.constant\.unit\./,
  constant: /^constant\.language\./,
  string: /^string\./,
  escape: /^constant\.character\.escape\./,
  invalid: /^invalid\./,
  tag: /^punctuation\.definition\.template-expression\./,
  filter: /^support\.function\./,
  comment: /^comment\./,
};

const file = [
  "«keyword scenario» «label 2nd-try» { «keyword family» «label null» }",
  "«keyword contract» «label 仓库» { «keyword state» { «field 数量»: «builtin int» = «number 0» } }",
  "«keyword contract» c «comment // {»\n{\n«keyword state»\n{\n«field a»: «builtin int» = 0\n}\n}",
  '«comment // scenario "a {»',
];

const scenario = [
  "«keyword theme» «label 1920s-paris»",
  "«keyword initial» { «field state»: «name end», «field family»: «constant null», «field if»: «constant true» }",
  "«keyword expect» {\n«field set»: 1\n«field where»: 2\n«field any»: 3\n«field return»: 4\n}",
  "«keyword options» [«name small», «name large»]",
  "«keyword mistake» «label off-by-1» { a: 1 }",
  "«keyword set» «name state» «operator =» «name end» «keyword then» «name set»",
  '«keyword correct» «name to».«field family» = "Lille" «operator @»«label 2-words»',
  "«keyword add» «name record» «name tool»; «keyword remove» «name set» 1; «keyword clear» «name where»",
  "«keyword keep» «name 速度»",
  "«keyword dont» «keyword set» a = 0",
  "«function dont»(1); «function remove»(«field end»: 2); «function options»(3); «function 转账»(4)",
  "«keyword if» «name state» «keyword has» 1 { «keyword keep» a } «keyword else» «keyword if» b «keyword lacks» 2 { }",
  "«keyword remark» «label by-the-way»",
  "«keyword ask» «function held_by»(1)",
  "set a = «number 1» «unit hour» «number 90» «unit minutes» «keyword then» «number 3/2» «unit kilos»",
  "set a = «number 5» «keyword then» «number 12.50» then «number 3»«unit 小时»",
  "f(«number 09:30», «number 2027-03-01», «number 2027-03-01T09:30»)",
  'f("«string a // b {{ c }}»") «comment // "d"»',
  'f("«escape \\"»«escape \\u00e9»«invalid \\q»«escape \\\\»", «name a»)',
  'set a = "«string never closed»\n«keyword keep» a',
  'f() «keyword say» { «field pt-BR»: "«string pay »«tag {{» «name sum» | «filter bare» «tag }}»«string  // now»" }',
  'keep a «keyword say» «keyword verbatim» {\n«field "en"»:\n"«tag {%» if a «tag %}»"\n}',
  'f() say { en: "{{ never closed", «field zh»: "«string 好»" }',
];

const contract = [
  "«keyword enum» «type Stage» { «member end», «member state»\n«member set» } «keyword interchangeable»",
  "«keyword symbol» «type 人»; «keyword instant» «type Time»",
  "«keyword instant» «type Day» «keyword as» «builtin date»",
  '«keyword quantity» «type Price» «keyword as» «builtin money» "USD" «keyword decimals» «number 4»',
  "«keyword quantity» «type Mass» { «unit gram»/«unit grams» = «number 1» }",
  "«keyword record» «type Row» { «field set»: «builtin set»<«type Tag»> «keyword unordered», «field end»: «type Day»? }",
  "state { «keyword hidden» «field a»: int(«number -1»«operator ..»«number 9») = 0, «keyword given» b: bool = true }",
  "state { «field hidden»: «builtin table»<«type Row», «field id»> = [{ «field id»: «name given» }] }",
  "state { a: «builtin map»<«type K», «builtin list»<«type V»>> = { «field k»: «name v» } }",
  "«keyword trace» «field results»: «type Status»",
  "«keyword invariant» «label never-below-0» = «keyword all» «name x» «keyword in» xs: x «operator >=» 0",
  "«keyword fn» «function f»(«parameter state»: «type S»,\n«parameter b»: int(1..)) -> «type T»? = «name state»",
  "«keyword tool» «function get»() -> «builtin list»<Row> «keyword unordered» = rows",
  "«keyword op» «function remove»() { }; «keyword event» «function tick»() { }",
  "«keyword actions» «type Move» -> «type Status» {\n«function open»(«parameter id»: «builtin text») { «keyword return» a }\n}",
  "«keyword mistake» «label no-fee» «keyword breaks» «label late-fees» { «keyword action» «function open»() { } }",
];

const routine = [
  "«keyword let» «name end»: «builtin int»(0..) = «name state» «operator ??» «name family»",
  "«keyword if» «keyword let» «name x» = a { «keyword return» } «keyword else» { «keyword return» «name where» }",
  "if «name state» { «keyword set» «name where»[«name op»] «operator +=» 1 }\n«keyword else» { }",
  "«keyword for» «name event» «keyword in» «name actions» «keyword where» «name event».«field in» { }",
  "«keyword require» «keyword not» a «keyword and» (b «keyword or» «name all»)\n«keyword and» «name run» «keyword has» 1",
  "require «keyword any» x «keyword in» «name set»: x «operator ==» «name a»«operator -»«name b»",
  "«keyword run» «name action»",
  "return [«name set» «keyword for» set in «name keep»\n«keyword where» «name keep» has 1]",
  "return { «name state», «name where», «name end» }",
];

const generate = [
  "«keyword pool» «name Person» = []",
  "«keyword theme» «label at-sea» { «keyword pool» Gift = [] }",
  "«keyword initial» { «keyword let» n: int(3..5) = «keyword any», «field pool»: n }",
  "«number 3»: «keyword for» a in xs, b «keyword in» ys: let n = «keyword any»: «keyword set» a = «name end»",
  "1: «keyword any»; 1: «keyword end» «keyword family» «label no-question»",
  "2: «keyword ask» f(any) «keyword options» [1, 2] «keyword family» «label f»",
  "«keyword family» «keyword by» «keyword question»",
  "«keyword family» «label by» «keyword where» «name question»",
];

const cases = [
  ...file,
  ...scenario.map((line) => `scenario s {\n${line}\n}`),
  ...contract.map((line) => `contract c {\n${line}\n}`),
  ...routine.map((line) => `contract c {\nop o() {\n${line}\n}\n}`),
  ...generate.map((line) => `contract c {\n«keyword generate» {\n${line}\n}\n}`),
];

module.exports = { cases, scopes };

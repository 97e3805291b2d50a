" No word is reserved in scenc, so each keyword is recognised by its neighbours.
" Where two items start at the same place, the later one wins.

if exists('b:current_syntax')
  finish
endif

syntax iskeyword @,48-57,_,192-255

let s:start = '%(%(^|[{;:]|<dont)\s*)@40<='
let s:operator = '%(%(and|or|has|lacks)>)'
let s:before_name = '\ze\s+' . s:operator . '@!\k'

function! s:match(group, pattern, ...) abort
  execute 'syntax match' a:group '#\v' . a:pattern . '#' join(a:000)
endfunction

call s:match('scencType', '%(%(:|-\>|\<|,)\s*)@8<=<%(%(bool|int|text)>%(\s*:)@!|%(list|set|table|map)\ze\<)')
call s:match('scencType', '<\u\w*\l\w*>')
call s:match('scencFunction', '<\k+\ze\(')
call s:match('scencType', '<int\ze\(')
call s:match('scencConstant', '<%(true|false|null)>')
call s:match('scencNumber', '<\d+%(\.\d+)?')
call s:match('scencNumber', '<%(\d{4}-\d\d-\d\d%(T\d\d?:\d\d)?|\d\d?:\d\d)>')

call s:match('scencKeyword', '\.@1<!<%(if|else|not|then|where|in|and|or|has|lacks)>%(\s*[:=,.)\]}]|\[)@!')
call s:match('scencKeyword', '\.@1<!<%(any>|%(for|all)\ze\s+\k+\s+in>|%(let|run)' . s:before_name . ')')
call s:match('scencKeyword', s:start . '<%(return|require)>%(\s*[:,])@!')
call s:match('scencKeyword', s:start . '<%(ask|dont)' . s:before_name)
call s:match('scencKeyword', s:start . '<%(set|correct|add|remove|clear|keep|pool)' . s:before_name, 'nextgroup=scencName skipwhite')
call s:match('scencKeyword', '%(\d:\s*)@8<=<end>')
call s:match('scencKeyword', '<say%(\s+verbatim)?\ze\s*\{', 'nextgroup=scencSay skipwhite')
call s:match('scencKeyword', '<options\ze\s+[[:keyword:][]')
call s:match('scencDeclaration', s:start . '<%(state|generate|initial|expect)\ze\s*\{')
call s:match('scencDeclaration', s:start . '<%(fn|tool|op|event|action|trace)' . s:before_name)
call s:match('scencDeclaration', s:start . '<%(enum|symbol|instant|quantity|record|actions)' . s:before_name, 'nextgroup=scencTypeName skipwhite')
call s:match('scencDeclaration', s:start . '<%(scenario|contract|theme|mistake|invariant|remark)' . s:before_name, 'nextgroup=scencSlug skipwhite')
call s:match('scencDeclaration', '\.@1<!<%(family|breaks)' . s:before_name, 'nextgroup=scencSlug skipwhite')
call s:match('scencDeclaration', '<family\s+by\s+question>')
call s:match('scencModifier', '<%(%(hidden|given)\ze\s+\k+\s*:|as\ze\s+%(date|clock|datetime|money)>|decimals\ze\s+\d)')
call s:match('scencModifier', '%([>}]\s*)@8<=<%(unordered|interchangeable)>')
call s:match('scencKeyword', '\@', 'nextgroup=scencSlug')

call s:match('scencName', '\k+', 'contained')
call s:match('scencTypeName', '\k+', 'contained')
call s:match('scencSlug', '\k+%(-\k+)*', 'contained')

syntax match scencComment "//.*" contains=@Spell
syntax match scencEscape /\\\%(u\x\{4}\|.\)/ contained
syntax region scencString start=/"/ skip=/\\./ end=/"\|$/ contains=scencEscape
syntax region scencSay start=/{/ end=/}/ contained contains=scencSaid,scencComment
syntax region scencSaid start=/"/ skip=/\\./ end=/"\|$/ contained keepend contains=scencEscape,scencTag
syntax match scencTag /{[{%].\{-}[}%]}/ contained
syntax sync minlines=50

highlight default link scencComment Comment
highlight default link scencConstant Constant
highlight default link scencDeclaration Keyword
highlight default link scencEscape SpecialChar
highlight default link scencFunction Function
highlight default link scencKeyword Statement
highlight default link scencModifier StorageClass
highlight default link scencNumber Number
highlight default link scencSaid String
highlight default link scencSlug Identifier
highlight default link scencString String
highlight default link scencTag Special
highlight default link scencType Type
highlight default link scencTypeName Type

let b:current_syntax = 'scenc'

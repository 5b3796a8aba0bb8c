<?php
declare( strict_types=1 );

namespace RespiraTui\Support;

/** Joins a letter and its accent, which text from a Mac or a PDF keeps apart. Many hosts lack PHP's intl, which would do it. */
final class Accents {
	/** A letter with the accents that follow it, or the two or three letters of a Hangul syllable, in bytes. */
	public const APART = '(?:[A-Za-z]|[\xc3-\xe3][\x80-\xbf]{1,2})' . self::ACCENT . '+|' . self::VOWEL . '|' . self::HANGUL;

	private const ACCENT = '(?:\xcc[\x80-\xbf]|\xcd[\x82\x85]|\xd9[\x93-\x95]|\xe0[\xa4\xa6\xa8\xac]\xbc|\xe3\x82[\x99\x9a])';
	/** The halves of a vowel in the scripts of South Asia, Myanmar and Bali. After a consonant, the second is a vowel of its own. */
	private const VOWEL  = "(?:\u{9c7}|\u{b47}|\u{b92}|\u{bc6}|\u{bc7}|\u{c46}|\u{cbf}|\u{cc6}|\u{cca}|\u{d46}|\u{d47}|\u{dd9}|\u{ddc}|\u{1025}"
		. "|\u{1b05}|\u{1b07}|\u{1b09}|\u{1b0b}|\u{1b0d}|\u{1b11}|\u{1b3a}|\u{1b3c}|\u{1b3e}|\u{1b3f}|\u{1b42})(?:\u{9be}|\u{9d7}"
		. "|\u{b3e}|\u{b56}|\u{b57}|\u{bbe}|\u{bd7}|\u{c56}|\u{cc2}|\u{cd5}|\u{cd6}|\u{d3e}|\u{d57}|\u{dca}|\u{dcf}|\u{ddf}"
		. "|\u{102e}|\u{1b35})+";
	private const HANGUL = '\xe1\x84([\x80-\x92])\xe1\x85([\xa1-\xb5])(\xe1\x86[\xa8-\xbf]|\xe1\x87[\x80-\x82])?';

	/** Unicode's compositions of letters: each letter, then that letter with the accent. */
	private const PAIRS = array(
		"\u{300}" => 'AÀEÈIÌOÒUÙaàeèiìoòuùÜǛüǜNǸnǹЕЀИЍеѐиѝĒḔēḕŌṐōṑWẀwẁÂẦâầĂẰăằÊỀêề'
			. 'ÔỒôồƠỜơờƯỪưừYỲyỳ'
			. 'ἀἂἁἃἈἊἉἋἐἒἑἓἘἚἙἛἠἢἡἣἨἪἩἫἰἲἱἳἸἺἹἻὀὂὁὃὈὊὉὋὐὒὑὓὙὛὠὢὡὣὨὪὩὫαὰεὲηὴ'
			. 'ιὶοὸυὺωὼΑᾺΕῈΗῊϊῒΙῚϋῢΥῪΟῸΩῺ',
		"\u{301}" => 'AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźÜǗüǘGǴgǵÅǺåǻ'
			. 'ÆǼæǽØǾøǿΑΆΕΈΗΉΙΊΟΌΥΎΩΏϊΐαάεέηήιίϋΰοόυύωώϒϓГЃКЌгѓкќÇḈçḉĒḖēḗÏḮ'
			. 'ïḯKḰkḱMḾmḿÕṌõṍŌṒōṓPṔpṕŨṸũṹWẂwẃÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứ'
			. 'ἀἄἁἅἈἌἉἍἐἔἑἕἘἜἙἝἠἤἡἥἨἬἩἭἰἴἱἵἸἼἹἽὀὄὁὅὈὌὉὍὐὔὑὕὙὝὠὤὡὥὨὬὩὭ',
		"\u{302}" => 'AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷZẐzẑẠẬạậẸỆẹệ'
			. 'ỌỘọộ',
		"\u{303}" => 'AÃNÑOÕaãnñoõIĨiĩUŨuũVṼvṽÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡƯỮưữYỸyỹ',
		"\u{304}" => 'AĀaāEĒeēIĪiīOŌoōUŪuūÜǕüǖÄǞäǟȦǠȧǡÆǢæǣǪǬǫǭÖȪöȫÕȬõȭȮȰȯȱYȲyȳИӢиӣ'
			. 'УӮуӯGḠgḡḶḸḷḹṚṜṛṝ'
			. 'αᾱΑᾹιῑΙῙυῡΥῩ',
		"\u{306}" => 'AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуўЖӁжӂАӐаӑЕӖеӗȨḜȩḝẠẶạặ'
			. 'αᾰΑᾸιῐΙῘυῠΥῨ',
		"\u{307}" => 'CĊcċEĖeėGĠgġIİZŻzżAȦaȧOȮoȯBḂbḃDḊdḋFḞfḟHḢhḣMṀmṁNṄnṅPṖpṗRṘrṙSṠ'
			. 'sṡŚṤśṥŠṦšṧṢṨṣṩTṪtṫWẆwẇXẊxẋYẎyẏſẛ',
		"\u{308}" => 'AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋϒϔЕЁІЇеёіїАӒаӓӘӚәӛЖӜжӝЗӞзӟИӤ'
			. 'иӥОӦоӧӨӪөӫЭӬэӭУӰуӱЧӴчӵЫӸыӹHḦhḧÕṎõṏŪṺūṻWẄwẅXẌxẍtẗ',
		"\u{309}" => 'AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ',
		"\u{30a}" => 'AÅaåUŮuůwẘyẙ',
		"\u{30b}" => 'OŐoőUŰuűУӲуӳ',
		"\u{30c}" => 'CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzžAǍaǎIǏiǐOǑoǒUǓuǔÜǙüǚGǦgǧ'
			. 'KǨkǩƷǮʒǯjǰHȞhȟ',
		"\u{30f}" => 'AȀaȁEȄeȅIȈiȉOȌoȍRȐrȑUȔuȕѴѶѵѷ',
		"\u{311}" => 'AȂaȃEȆeȇIȊiȋOȎoȏRȒrȓUȖuȗ',
		"\u{31b}" => 'OƠoơUƯuư',
		"\u{323}" => 'BḄbḅDḌdḍHḤhḥKḲkḳLḶlḷMṂmṃNṆnṇRṚrṛSṢsṣTṬtṭVṾvṿWẈwẉZẒzẓAẠaạEẸeẹ'
			. 'IỊiịOỌoọƠỢơợUỤuụƯỰưựYỴyỵ',
		"\u{324}" => 'UṲuṳ',
		"\u{325}" => 'AḀaḁ',
		"\u{326}" => 'SȘsșTȚtț',
		"\u{327}" => 'CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţEȨeȩDḐdḑHḨhḩ',
		"\u{328}" => 'AĄaąEĘeęIĮiįUŲuųOǪoǫ',
		"\u{32d}" => 'DḒdḓEḘeḙLḼlḽNṊnṋTṰtṱUṶuṷ',
		"\u{32e}" => 'HḪhḫ',
		"\u{330}" => 'EḚeḛIḬiḭUṴuṵ',
		"\u{331}" => 'BḆbḇDḎdḏKḴkḵLḺlḻNṈnṉRṞrṟTṮtṯZẔzẕhẖ',
		"\u{313}" => 'αἀΑἈεἐΕἘηἠΗἨιἰΙἸοὀΟὈυὐωὠΩὨρῤ',
		"\u{314}" => 'αἁΑἉεἑΕἙηἡΗἩιἱΙἹοὁΟὉυὑΥὙωὡΩὩρῥΡῬ',
		"\u{342}" => 'ἀἆἁἇἈἎἉἏἠἦἡἧἨἮἩἯἰἶἱἷἸἾἹἿὐὖὑὗὙὟὠὦὡὧὨὮὩὯαᾶηῆιῖϊῗυῦϋῧωῶ',
		"\u{345}" => 'ἀᾀἁᾁἂᾂἃᾃἄᾄἅᾅἆᾆἇᾇἈᾈἉᾉἊᾊἋᾋἌᾌἍᾍἎᾎἏᾏἠᾐἡᾑἢᾒἣᾓἤᾔἥᾕἦᾖἧᾗἨᾘἩᾙἪᾚἫᾛἬᾜἭᾝ'
			. 'ἮᾞἯᾟὠᾠὡᾡὢᾢὣᾣὤᾤὥᾥὦᾦὧᾧὨᾨὩᾩὪᾪὫᾫὬᾬὭᾭὮᾮὯᾯὰᾲαᾳάᾴᾶᾷΑᾼὴῂηῃήῄῆῇΗῌὼῲωῳ'
			. 'ώῴῶῷΩῼ',
		"\u{653}" => "\u{627}\u{622}",
		"\u{654}" => "\u{627}\u{623}\u{648}\u{624}\u{64a}\u{626}\u{6d5}\u{6c0}\u{6c1}\u{6c2}\u{6d2}\u{6d3}",
		"\u{655}" => "\u{627}\u{625}",
		"\u{93c}" => "\u{928}\u{929}\u{930}\u{931}\u{933}\u{934}\u{915}\u{958}\u{916}\u{959}\u{917}\u{95a}\u{91c}\u{95b}\u{921}\u{95c}"
			. "\u{922}\u{95d}\u{92b}\u{95e}\u{92f}\u{95f}",
		"\u{9bc}" => "\u{9a1}\u{9dc}\u{9a2}\u{9dd}\u{9af}\u{9df}",
		"\u{9be}" => "\u{9c7}\u{9cb}",
		"\u{9d7}" => "\u{9c7}\u{9cc}",
		"\u{a3c}" => "\u{a32}\u{a33}\u{a38}\u{a36}\u{a16}\u{a59}\u{a17}\u{a5a}\u{a1c}\u{a5b}\u{a2b}\u{a5e}",
		"\u{b3c}" => "\u{b21}\u{b5c}\u{b22}\u{b5d}",
		"\u{b3e}" => "\u{b47}\u{b4b}",
		"\u{b56}" => "\u{b47}\u{b48}",
		"\u{b57}" => "\u{b47}\u{b4c}",
		"\u{bbe}" => "\u{bc6}\u{bca}\u{bc7}\u{bcb}",
		"\u{bd7}" => "\u{b92}\u{b94}\u{bc6}\u{bcc}",
		"\u{c56}" => "\u{c46}\u{c48}",
		"\u{cc2}" => "\u{cc6}\u{cca}",
		"\u{cd5}" => "\u{cbf}\u{cc0}\u{cc6}\u{cc7}\u{cca}\u{ccb}",
		"\u{cd6}" => "\u{cc6}\u{cc8}",
		"\u{d3e}" => "\u{d46}\u{d4a}\u{d47}\u{d4b}",
		"\u{d57}" => "\u{d46}\u{d4c}",
		"\u{dca}" => "\u{dd9}\u{dda}\u{ddc}\u{ddd}",
		"\u{dcf}" => "\u{dd9}\u{ddc}",
		"\u{ddf}" => "\u{dd9}\u{dde}",
		"\u{102e}" => "\u{1025}\u{1026}",
		"\u{1b35}" => "\u{1b05}\u{1b06}\u{1b07}\u{1b08}\u{1b09}\u{1b0a}\u{1b0b}\u{1b0c}\u{1b0d}\u{1b0e}\u{1b11}\u{1b12}\u{1b3a}\u{1b3b}"
			. "\u{1b3c}\u{1b3d}\u{1b3e}\u{1b40}\u{1b3f}\u{1b41}\u{1b42}\u{1b43}",
		"\u{3099}" => 'かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼうゔゝゞカガキギクグケゲコゴサザシジスズ'
			. 'セゼソゾタダチヂツヅテデトドハバヒビフブヘベホボウヴワヷヰヸヱヹヲヺヽヾ',
		"\u{309a}" => 'はぱひぴふぷへぺほぽハパヒピフプヘペホポ',
	);

	public static function joined( string $text ): string {
		// Three times, since Greek puts up to three accents on a letter.
		$join = static fn( array $found ): string => isset( $found[1] )
			? self::syllable( $found )
			: array_reduce( array_fill( 0, 3, self::table() ), 'strtr', $found[0] );
		return preg_replace_callback( '/' . self::APART . '/', $join, $text );
	}

	/**
	 * Unicode numbers the syllables in order: 21 vowels for each first consonant, and 28 endings for each vowel.
	 *
	 * @param string[] $found A match of HANGUL.
	 */
	private static function syllable( array $found ): string {
		$ending = isset( $found[3] ) ? ( ord( $found[3][1] ) - 0x86 ) * 64 + ord( $found[3][2] ) - 0xa7 : 0;
		$number = 0xac00 + ( ( ord( $found[1] ) - 0x80 ) * 21 + ord( $found[2] ) - 0xa1 ) * 28 + $ending;
		return html_entity_decode( "&#$number;", ENT_HTML5, 'UTF-8' );
	}

	/** @return array<string, string> */
	private static function table(): array {
		static $table = array();
		foreach ( $table ? array() : self::PAIRS as $accent => $pairs ) {
			preg_match_all( '/(.)(.)/u', $pairs, $found, PREG_SET_ORDER );
			foreach ( $found as list( , $letter, $joined ) ) {
				$table[ $letter . $accent ] = $joined;
			}
		}
		return $table;
	}
}
